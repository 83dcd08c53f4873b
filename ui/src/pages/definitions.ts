/** What each page's figures mean. docs/kpis.md has them in full. */

export const COMMERCIAL = {
  "Net revenue": "Sales less returns, after discounts and without tax. A return counts on the day that it is made.",
  Orders: "Invoices with at least one sale line.",
  "Average order": "Sales before returns, divided by orders.",
  "Gross margin": "Revenue less cost, as a share of revenue, over the lines that have a cost.",
  Returns: "What was paid back for goods and refunds.",
  Customers: "People with an order who have an id. Walk-ins are not counted.",
  "A year before": "For days and weeks, 52 weeks earlier, which keeps the weekday. For months, the same dates.",
};

export const TRADING = {
  "Last year": "The same weekdays, 52 weeks earlier. A part week is compared with the same days.",
  "Like for like": "Counts a store only in weeks that it traded whole in both years.",
  Budget: "Each amount is spread evenly over the days of its period.",
  Price: "This year's units of each product that sold in both years, at the change in its mean price.",
  Volume: "The change in units, at last year's mean price of a unit.",
  Mix: "The rest of the like-for-like change: a shift between dearer and cheaper products.",
  Class: "A is the products that make the first 80% of net revenue, B the next 15%, and C the rest.",
  "Sell-through": "Units sold, as a share of those and the stock that was left.",
  "To order":
    "Demand until the next order arrives, plus safety stock, less what is on hand and on order, in whole packs.",
};

export const OPERATIONS = {
  "Stock at cost": "Units on hand at the catalogue's cost, or else at that of the latest sale.",
  Turnover: "The cost of what was sold in these days, over the mean of each day's closing stock. It is not annualised.",
  "Sold lately": "Units sold in the last 30 days of sales, or in all of them if there are fewer.",
  "Days of cover": "Units on hand, over those sold a day lately. Deleted products are in no list.",
  "On time": "Of the parcels that were delivered, the share that took no more than the promised days.",
  "Promise kept": "The parcels that were on time, as a share of those that are delivered or overdue.",
  Overdue: "Undelivered for longer than the promised days, as of the latest news from any feed.",
  Seasonality: "A weekday's or a month's mean daily revenue, against the mean of all days.",
};

export const CUSTOMERS = {
  "New and returning": "Placed their first order ever, and placed a later one. One customer can be both.",
  "Repeat rate": "The share of customers with two orders or more.",
  "Lifetime value": "Known customers' net revenue, divided by their number.",
  Segments:
    "Each customer is scored from 1 to 5 on their last order, their orders and their spend. Filters pick customers, and change no score.",
  Confidence: "The share of the first product's orders that also have the second.",
  Lift: "How many times likelier the two are to share an order than by chance. Pairs with few orders rank lower.",
  Category: "With one chosen, an order is its lines of that category, and a first order is the first with one.",
};
