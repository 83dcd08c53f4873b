"""What to do about each reason for rejecting a row. Each remedy, followed to the letter, clears its reject."""

_RESEND = "Correct it in its file, or deliver the row again."
# With its id or its time in doubt, a row is known only by where it stands.
_IN_PLACE = "Correct it in its file, on the same line, and run again."

REMEDIES = {
    "ambiguous_date": "Set the feed's `date_order` to dmy or mdy.",
    "ambiguous_number": 'Set the feed\'s `decimal` to "." or ",".',
    "missing_fx_rate": "Add a rate for the currency, on or before that day, to the `fx_rates` file.",
    "negative_quantity": "If such lines are returns, set the feed's `negative_quantity` to return and rebuild.",
    "damaged_id": f"A spreadsheet turned a long id into a number such as 5.4E+11. {_IN_PLACE}",
    "wrong_field_count": f"The line has too many or too few fields; a separator in a value needs quotes. {_IN_PLACE}",
    "unclosed_quote": f"A quote opens on this line and never closes. {_IN_PLACE}",
    "invalid_json": f"The line is not a whole JSON object. {_IN_PLACE}",
    "invalid_date": (
        f"The date is blank, unreadable or outside 1970 to 2099. {_IN_PLACE} "
        "For a form such as 46056 or 1772618400, set the feed's `date_format`."
    ),
    "future_date": (
        f"The time is well after the row landed. {_IN_PLACE} If it is right, raise `future_margin` and rebuild."
    ),
    "invalid_period": (
        "The period is not like 2026-02-14, 2026-W07, 2026-P01, 2026-02 or Feb 2026, or the `calendar` lacks it. "
        f"{_IN_PLACE} If its year is in a column of its own, `derive` Period from the two."
    ),
    "invalid_price": f"The price is blank or not a number. {_RESEND}",
    "invalid_amount": f"The line's amount is not a number. {_RESEND}",
    "invalid_discount": f"The discount is not an amount, or its rate is not like 0.15 or 15%. {_RESEND}",
    "invalid_currency": f"The currency is not a three-letter code, such as GBP. {_RESEND}",
    "wrong_currency": (
        f"An amount has another currency's sign. {_RESEND} If the sign is right, set the feed's `currency` and rebuild."
    ),
    "invalid_quantity": f"The quantity is blank or not a number. {_RESEND}",
    "invalid_movement_type": (
        "The type is not INWARD, OUTWARD, ADJUSTMENT or COUNT. Name it in the feed's `movement_types` and rebuild."
    ),
    "negative_count": f"A stock count is below zero. {_RESEND}",
    "excluded": "Nothing: the feed's `exclude` setting leaves it out, or it has left its database table.",
    "total_row": "Nothing: it adds up other rows, which count by themselves.",
    "expression_failed": f"An expression met text that is no number or date, or divided by zero. {_IN_PLACE}",
    "column_not_kept": "The settings name a column that was not kept when the file was read. `reload` the file.",
    "missing_tax": f"Prices include tax, but the row has no LineTax, OrderTax or tax rate from 0 to 1. {_RESEND}",
    "ambiguous_order_amount": 'A tax or an order\'s amount is ambiguous. Set the feed\'s `decimal` to "." or ",".',
    "invalid_order_amount": "A tax, or an order's discount or refund, is no number. Deliver the order again, mended.",
    "order_amounts_differ": (
        "The invoice's lines give different amounts for the order. Deliver it again with one amount or, if each is the "
        "line's own, map the column as LineDiscount or LineTax and `reload` the file."
    ),
    "discount_above_order": "The order's discount is more than its readable lines are worth. Deliver it again, mended.",
    "non_positive_price": (
        f"The price is zero or negative. {_RESEND} For gifts and coupons, set the feed's `zero_price` to keep or its "
        "`negative_price` to discount, and rebuild."
    ),
    "amount_has_wrong_sign": f"A sale's amount is negative, or the discount is more than the line. {_RESEND}",
    "zero_quantity": f"The quantity is zero. {_RESEND}",
    "negative_inward": f"An INWARD movement is negative; a correction is an ADJUSTMENT. {_RESEND}",
    "value_too_large": f"A number or an amount has more than 14 digits before the point. {_RESEND}",
    "delivered_before_shipped": f"The delivery is earlier than the shipping. {_RESEND}",
    "missing_invoice": f"The invoice number is blank. {_IN_PLACE}",
    "missing_log_id": f"The LogID is blank. {_IN_PLACE}",
    "missing_key": f"Its key, or a column that a join uses, is blank or unreadable. {_IN_PLACE}",
    "invalid_value": f"A value is not of the type that the feed's `types` gives it. {_RESEND}",
    "missing_partner": "The table that it joins has no row with its key. It loads by itself when that row does.",
    "missing_price": "The catalogue has no price for the product at that time. It loads by itself when there is one.",
    "mixed_currencies": (
        f"Its discount, cost or tax is in another currency than the catalogue's price. Give it a price. {_RESEND}"
    ),
    "missing_product": f"The product code is blank. {_IN_PLACE}",
}


def remedy_for(reason: str) -> str:
    """Any reason that is not ours is the name of a user's check."""
    return REMEDIES.get(
        reason, f"It fails the feed's own check. {_RESEND} If it is right, change the check and rebuild."
    )
