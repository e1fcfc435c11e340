from shop.cart import Cart


def test_the_total_includes_tax():
    assert Cart([10]).total() == 12
