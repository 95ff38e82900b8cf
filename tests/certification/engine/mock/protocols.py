"""Random specifications: an interface, and a deterministic protocol that pins every result."""

from random import Random

import yaml

from tests.certification.engine.mock.interfaces import COLOURS, FAULTS, Signature, openapi, wsdl

INPUTS = ["amount", "colour", "items", "rush", "note"]
OBSERVED = "result.tally = count"


def random_files(seed, most_states=4, most_operations=4, timed=False):
    return Author(seed, most_states, most_operations).files(timed)


class Author:
    def __init__(self, seed, most_states, most_operations):
        self.random = random = Random(seed)
        self.is_soap, self.has_token = bool(seed % 2), bool(seed // 2 % 2)
        self.opens_with_token = self.has_token and seed % 8 < 4
        self.states = [f"s{n}" for n in range(random.randint(2, most_states))]
        self.token = ["token"] * self.has_token
        self.operations = {
            f"op{n}": random.sample(INPUTS, random.randint(1, 3))
            for n in range(random.randint(2, most_operations))
        }

    def files(self, timed):
        signatures = [
            Signature("begin", ["token?"] * self.opens_with_token, self.token),
            Signature("look", self.token, ["value", "tally"]),
            Signature("end", self.token, []),
            *(Signature(k, self.token + v, ["value"]) for k, v in self.operations.items()),
        ]
        name, write = ("t.wsdl", wsdl) if self.is_soap else ("t.json", openapi)
        protocol = yaml.safe_dump(self.protocol(timed), sort_keys=False, default_flow_style=None)
        return [(name, write(signatures).encode()), ("t.protocol.yaml", protocol.encode())]

    def protocol(self, timed):
        first = {"count": 0, "total": 0, "mode": "red"}
        opening = {"from": "idle", "to": "s0", "call": "begin"}
        ending = {"from": list(self.states), "to": "idle", "call": "end"}
        if self.has_token:
            opening["set"], ending["to"] = {"token": "result.token"}, "over"
        else:
            ending["set"] = {"count": "0", "total": "0", "mode": "'red'"}
        looking = {"from": list(self.states), "call": "look"}
        looking["post"] = f"result.value = total and {OBSERVED}"
        transitions = [opening, *self.middle(), looking, ending]
        if timed:
            source, target = self.random.sample(self.states, 2)
            transitions.append({"from": source, "to": target, "after": 1})
        return {
            "protocol": "P",
            "initial": "idle",
            "variables": first | dict.fromkeys(self.token),
            "inputs": dict.fromkeys(self.token, "=token"),
            "transitions": transitions,
        }

    def middle(self):
        """A chain leads through all states, and every operation is legal somewhere."""
        random, names = self.random, list(self.operations)
        links = zip(self.states, self.states[1:], strict=False)
        targets = {(source, random.choice(names)): target for source, target in links}
        for name in (*names, *random.sample(names, 2)):
            target = random.choice([None, None, *self.states])
            targets.setdefault((random.choice(self.states), name), target)
        for (source, name), target in targets.items():
            yield from self.transitions(source, name, target)

    def transitions(self, source, name, target):
        random, fields, call = self.random, self.operations[name], {"from": source, "call": name}
        success = call | self.effect(fields, target)
        if random.random() < 0.2:
            yield success
            return
        guard = random.choice(self.clauses(fields))
        if random.random() < 0.5:
            further = random.choice(self.clauses(fields) + self.clauses_on_variables())
            guard += f" {random.choice(['and', 'or'])} {further}"
        yield success | {"pre": guard}
        otherwise = call | {"pre": f"not ({guard})"}
        match random.choice(["fault", "success", "illegal"]):
            case "fault":
                fault = random.choice(list(FAULTS))
                yield otherwise | {"fault": fault if self.is_soap else FAULTS[fault]}
            case "success":
                yield otherwise | self.effect(fields, random.choice([None, *self.states]))

    def effect(self, fields, target):
        random = self.random
        amounts = {"amount": "input.amount", "items": "sum(input.items)"}
        gain = random.choice([amounts[each] for each in fields if each in amounts] or ["3"])
        changes = [("count", "count + 1"), ("total", f"total + {gain}"), ("total", gain)]
        changes += [("mode", "input.colour")] * ("colour" in fields)
        return {
            **({"to": target} if target else {}),
            "post": f"result.value = {random.choice(['total', 'count', gain, f'total + {gain}'])}",
            "set": dict(random.sample(changes, random.randint(0, 2))),
        }

    def clauses(self, fields):
        random, order = self.random, self.random.choice(["<", "<=", ">", ">="])
        by_field = {
            "amount": [
                f"input.amount {order} {random.randint(5, 55)}",
                f"input.amount {order} total",
                f"total + input.amount {order} {random.randint(20, 90)}",
            ],
            "colour": [
                f"input.colour {random.choice(['=', '<>'])} '{random.choice(COLOURS)}'",
                "input.colour = mode",
            ],
            "items": [
                f"size(input.items) {order} {random.randint(2, 3)}",
                f"sum(input.items) {order} {random.randint(10, 120)}",
            ],
            "rush": ["input.rush = true", "input.rush = null"],
            "note": ["input.note <> null", f"size(input.note) {order} {random.randint(2, 6)}"],
        }
        return [clause for each in fields for clause in by_field[each]]

    def clauses_on_variables(self):
        random = self.random
        return [
            f"count < {random.randint(1, 4)}",
            f"count >= {random.randint(1, 3)}",
            "mode = 'red'",
        ]
