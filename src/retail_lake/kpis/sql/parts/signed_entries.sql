-- What the closed months have booked, invoice by invoice.
SELECT s.booked_in, s.month, s.feed, s.invoice_id, s.scope, s.before, s.after, s.amount_change, s.withdrawn_change, s.cause, s.source
FROM ops.signed_invoices AS s
JOIN closed_months AS c ON s.closing_id = c.closing_id AND s.booked_in = c.month
