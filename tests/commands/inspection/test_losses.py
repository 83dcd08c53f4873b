"""`inspect` works without an engine, so here it is held to what a run does with the same files."""

from retail_lake import inspect
from retail_lake.commands.inspection import sample

WEB = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice"
TILL = "BillNo,LineID,StoreID,ItemCode,Qty,BillDate,Rate"
STOCK = "LogID,SKU_ID,MovementType,Quantity_Change,EventDate"
PARCELS = "invoice_id,ship_timestamp,delivery_timestamp"

# A file each: its feed, header and lines. `@` is an id that no other file has, and `~` is a day.
LOSING = [
    *[("web", WEB, line) for line in (",A,1,~,1", "@,A,,~,1", "@,A,two,~,1", "@,A,0,~,1", "@,A,-1,~,1", "@,A,1")],
    *[("web", WEB, f"@,A,1,~,{price}") for price in ("", "free", 0, -2, "€10", '"1,234"', "1e20", "10%", "0.00001")],
    *[("web", WEB, f"@,A,1,{day},1") for day in ("", "2026-02-30", "03/02/2026", "2062-01-05", "1772618400")],
    *[("web", WEB, line) for line in ("5.36E+11,A,1,~,1", "@,1.23E12,1,~,1", "#REF!,A,1,~,1")],
    *[("web", f"{WEB},LineDiscount", f"@,A,1,~,100,{discount}") for discount in ("ten", "?", 101, "120%", "$5")],
    *[("web", f"{WEB},DiscountRate", f"@,A,1,~,100,{rate}") for rate in ("staff", 15, 150)],
    *[("web", f"{WEB},Currency", f"@,A,1,~,100,{currency}") for currency in ("£", "Euro", "EUR", "?")],
    *[("web", f"{WEB},LineAmount", f"@,A,1,~,100,{amount}") for amount in ("lots", -100)],
    *[("web", f"{WEB},OrderDiscount", f"@,A,1,~,10,{discount}") for discount in ("ten", 11)],
    ("web", f"{WEB},OrderDiscount", "@,A,1,~,10,1", "@,B,1,~,10,2"),
    ("web", WEB, "@,A,1,~,10", "@,a,1.0,~,10.00"),
    ("web", WEB, "@,A,1,~,10", "@,A,1,~ 00:00,10"),
    ("web", WEB, "@,A,99999999999,~,99999999999"),
    ("web", WEB, "@,A,1,~,10", "@,Total,1,~,10"),
    ("web", WEB, "@,A,1,~,10", "@ Total,,1,~,10"),
    ("pos", TILL, "@,1,Leeds,A,1,~,10", "@,1,Leeds,B,1,~,20"),
    ("pos", TILL, '@,"1,000",Leeds,A,1,~,10', "@,1000,Leeds,B,1,~,10"),
    ("pos", TILL, "@,1,Leeds,A,1,~,10", "@,1.0,LEEDS,A,2,~,10"),
    ("pos", TILL, "@,1,Leeds,A,1,~,10", "@,1,Leeds,A,1,2026-01-06,10"),
    *[("inventory", STOCK, line) for line in ("@,,INWARD,1,~", "@,A,XFER,1,~", "@,A,,1,~", "@,A,INWARD,-1,~")],
    ("inventory", STOCK, "@,A,INWARD,1,~", "@,B,INWARD,1,~"),
    ("shipments", PARCELS, "@,~ 10:30,~ 10:10"),
    ("shipments", PARCELS, "@,~,", "@,2026-01-06,"),
]
WHOLE = [
    *[("web", WEB, line) for line in ("@,A,1,~,£2.50", "C@,A,-1,~,12.-", "@,,1,5 Jan 2026,1")],
    ("web", WEB, "@,A,1,~ 10:10,10", "@,A,1,~ 10:30,10"),
    ("web", f"{WEB},LineDiscount,LineAmount", "@,A,1,~,100,10%,90", "@,B,2,~,100,5,195"),
    ("web", f"{WEB},DiscountRate,Currency", "@,A,1,~,100,0.1,gbp", "@,B,1,~,100,,GBP", "@,C,1,~,100,,"),
    ("web", f"{WEB},OrderDiscount", "@,A,1,~,10,1", "@,B,1,~,10,1"),
    ("pos", TILL, "@,1,Leeds,A,1,~,10", "@,1,York,B,1,~,20", "@,2,York,B,-1,~,20"),
    ("inventory", STOCK, "@,A,COUNT,0,~"),
    ("shipments", PARCELS, "@,~ 10:30,~"),
]


def test_it_has_a_finding_for_just_the_files_that_lose_rows(shop):
    files = {f"{case[0]}/{number}.csv": case for number, case in enumerate([*LOSING, *WHOLE])}
    for number, (name, (_, header, *lines)) in enumerate(files.items(), start=100):
        shop.land(name, *(line.replace("@", str(number)).replace("~", "2026-01-05") for line in lines), header=header)
    settings = shop.settings
    without_findings = [case for name, case in files.items() if not inspect(shop.landing / name, settings).findings]

    assert shop.run().refused_files == []
    losing = shop.rows("SELECT file FROM rejects UNION SELECT file FROM duplicates")
    assert [case for name, case in files.items() if name in losing] == LOSING
    assert without_findings == WHOLE


def test_it_vouches_only_for_what_it_tested(shop, capsys, monkeypatch):
    def printed():
        return " ".join(shop.command(capsys, "inspect", shop.landing / "web/a.csv")[1].out.split())

    shop.land("web/a.csv", *(f"{number},A,1,2026-01-05,10" for number in range(3)), header=WEB)
    assert "It needs no more settings" in printed()

    shop.configure("web", derive={"UnitPrice": "UnitPrice - 10"})
    assert "Not tested: what `derive` gives for UnitPrice" in printed()
    assert "needs no more" not in printed()

    shop.configure("web", derive={})
    monkeypatch.setattr(sample, "MOST_ROWS", 0)
    assert "Not tested: the rows after the first" in printed()
    assert "needs no more" not in printed()
