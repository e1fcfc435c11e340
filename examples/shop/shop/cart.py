from dataclasses import dataclass, field

from shop.tax import add_tax


@dataclass
class Cart:
    prices: list[float] = field(default_factory=list)

    def total(self) -> float:
        """What the customer pays."""
        subtotal = sum(self.prices)
        return add_tax(subtotal)
