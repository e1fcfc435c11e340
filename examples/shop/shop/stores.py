from pathlib import Path


class Store:
    def save(self, total: float) -> None:
        raise NotImplementedError


class DiskStore(Store):
    def save(self, total: float) -> None:
        """Append an order to the day's file."""
        with Path("orders.txt").open("a") as file:
            print(total, file=file)
