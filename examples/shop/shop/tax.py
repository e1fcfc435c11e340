import os


def add_tax(amount: float) -> float:
    """Add the sales tax, and round to cents."""
    rate = float(os.getenv("TAX_RATE", "0.2"))
    return round(amount * (1 + rate), 2)
