"""The API names a rejected row's file by where it is now."""

from retail_lake.serve import published


def test_rejects_follow_a_file_that_is_moved_with_no_new_run(shop, client_of, monkeypatch):
    monkeypatch.setattr(published, "LOOK_EVERY_SECONDS", 0)
    shop.land("web/export.csv", "1,A,1,2026-01-05,free,1,UK,Leeds")
    shop.run()
    with client_of(shop.settings) as api:
        assert [row["file"] for row in api.get("/api/rejects").json()["rows"]] == ["web/export.csv"]
        (shop.landing / "web/export.csv").rename(shop.landing / "web/export.1.csv")
        assert shop.run().status == "nothing_new"
        assert [row["file"] for row in api.get("/api/rejects").json()["rows"]] == ["web/export.1.csv"]
        header, row = api.get("/api/csv/rejects").text.splitlines()
        assert header.endswith("feed,file,line,reasons,record")
        assert row.startswith("web,web/export.1.csv,2,")
