from flask import Flask, request

from shop.cart import Cart
from shop.stores import DiskStore, Store

app = Flask(__name__)


@app.post("/api/orders")
def checkout() -> str:
    return place_order(Cart(request.json["prices"]), DiskStore())


def place_order(cart: Cart, store: Store) -> str:
    total = cart.total()
    store.save(total)
    return f"You paid {total}."
