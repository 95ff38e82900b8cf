"""A shop's orders, from the basket to refunds. Money is in cents."""

import json
from dataclasses import dataclass
from http import HTTPStatus

from benchmarks.fault_finding.service import CRASH, DAMAGE, GUARD, STATE, Refusal, Service, require


@dataclass
class Order:
    id: str
    customer: str
    state: str = "open"
    units: int = 0
    total: int = 0
    discount: int = 0
    due: int = 0
    refunded: int = 0
    has_coupon: bool = False

    def view(self):
        return {name: value for name, value in vars(self).items() if name != "has_coupon"}


class Shop(Service):
    name = "shop"
    faults = {
        "a non-ASCII name draws a 500": CRASH,
        "a quantity sent as text draws a 500": CRASH,
        "an unknown id draws a 500": CRASH,
        "checkout gives the amount due as text": CRASH,
        "a 21st unit is accepted": GUARD,
        "shipping is charged at exactly the free threshold": GUARD,
        "wrapping is not charged on express orders": GUARD,
        "refunds may add up to more than was paid": GUARD,
        "a deleted order can still be read": STATE,
        "reopening allows a second coupon": STATE,
        "a refused item is added to the total": DAMAGE,
        "a refused second payment clears the refunds": DAMAGE,
    }

    def find(self, key):
        if self.has("an unknown id draws a 500"):
            self.records[key]
        order = super().find(key)
        if order.state == "deleted" and not self.has("a deleted order can still be read"):
            raise Refusal("No such id", HTTPStatus.NOT_FOUND)
        return order

    def read_body(self, route, content):
        try:
            return super().read_body(route, content)
        except Refusal:
            if self.has("a quantity sent as text draws a 500") and _has_text_quantity(content):
                raise TypeError from None
            raise

    def create(self, customer):
        if self.has("a non-ASCII name draws a 500"):
            customer.encode("ascii")
        return self.add(Order, customer=customer).view()

    def read(self, order):
        return order.view() | ({"state": "open"} if order.state == "deleted" else {})

    def add_item(self, order, quantity, price):
        require(order.state == "open", "The order is not open")
        fits = order.units + quantity <= (21 if self.has("a 21st unit is accepted") else 20)
        if fits or self.has("a refused item is added to the total"):
            order.total += quantity * price
        require(fits, "An order holds 20 units")
        order.units += quantity
        return order.view()

    def apply_coupon(self, order, code):
        require(order.state == "open" and not order.has_coupon, "No coupon can be used now")
        require(order.total >= 2000, "The total is too low for a coupon")
        order.has_coupon = True
        order.discount += 500 if code == "FIVE" else 1000
        return order.view()

    def check_out(self, order, shipping, wrap=False):
        require(order.state == "open" and order.units, "There is nothing to check out")
        free_from = 5001 if self.has("shipping is charged at exactly the free threshold") else 5000
        fee = 900 if shipping == "express" else 0 if order.total >= free_from else 400
        if shipping == "express" and self.has("wrapping is not charged on express orders"):
            wrap = False
        order.state, order.due = "awaiting", order.total - order.discount + fee + 250 * wrap
        as_text = self.has("checkout gives the amount due as text")
        return order.view() | ({"due": str(order.due)} if as_text else {})

    def reopen(self, order):
        require(order.state == "awaiting", "The order is not awaiting payment")
        order.state, order.due = "open", 0
        if self.has("reopening allows a second coupon"):
            order.has_coupon = False
        return order.view()

    def pay(self, order):
        if self.has("a refused second payment clears the refunds"):
            order.refunded = 0
        require(order.state == "awaiting", "The order is not awaiting payment")
        order.state = "paid"
        return order.view()

    def refund(self, order, amount):
        require(order.state == "paid", "The order is not paid")
        earlier = 0 if self.has("refunds may add up to more than was paid") else order.refunded
        require(earlier + amount <= order.due, "That is more than was paid")
        order.refunded += amount
        return order.view()

    def delete(self, order):
        require(order.state in ("open", "awaiting"), "The order cannot be deleted")
        order.state = "deleted"


def _has_text_quantity(content):
    try:
        return isinstance(json.loads(content)["quantity"], str)
    except (ValueError, TypeError, KeyError):
        return False
