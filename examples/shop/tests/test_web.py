from shop.web import app


def test_an_order_is_paid(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    response = app.test_client().post("/api/orders", json={"prices": [10]})
    assert response.text == "You paid 12.0."
