"""Reads OpenAPI 2.0, 3.0 and 3.1 into an interface."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping
from registry.descriptions.formats.openapi.operation import Api, RestOperation
from registry.descriptions.formats.openapi.references import Contract, Node
from registry.descriptions.model.interface import Interface
from registry.descriptions.problems import Problem, did_you_mean

GROUP = "api"
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
SAFE_METHODS = ("get", "head")
PATH_ITEM_KEYS = ("$ref", "summary", "description", "servers", "parameters", *METHODS)
KNOWN_VERSIONS = ("2", "2.0", "3", "3.0", "3.1")


@dataclass(eq=False, kw_only=True)
class RestInterface(Interface):
    def lint(self) -> list[Problem]:
        defects = []
        for operation in self.operations.values():
            assert isinstance(operation, RestOperation)
            if defect := operation.defect:
                message = f"{operation.name} cannot be called: {defect.message}"
                defects.append(Problem(defect.place, message))
            else:
                _ = operation.links  # reading them is what finds their faults
                if operation.answers_only_in_xml:
                    message = f"{operation.name} answers only in XML, which is not validated"
                    remedy = "so a run is inconclusive. Offer JSON too."
                    defects.append(Problem(operation.place, f"{message}, {remedy}"))
        return [*self.warnings, *defects]


def read_openapi(bundle: Bundle, name: str, document: Mapping) -> Interface:
    """Reads the list of operations; each reads its own messages when asked."""
    contract = Contract(bundle, name, document)
    _check_version(contract)
    contract.gather_files()
    api = Api(contract)
    for path, item in _path_items(contract):
        for method, node in item.entries():
            if method in METHODS:
                operation = _operation(api, path, method, item, contract.optional(node))
                api.operations[operation.name] = operation
            elif method not in PATH_ITEM_KEYS and not method.startswith("x-"):
                hint = did_you_mean(method, PATH_ITEM_KEYS)
                contract.warn(node, f"'{method}' is ignored: it is no method of OpenAPI.{hint}")
    _warn_of_calls_back(contract.root, "webhooks", contract)
    about = contract.root.get("info")
    return RestInterface(
        kind="openapi",
        name=about.text("title") or name.rpartition("/")[2],
        version=about.text("version"),
        file=name,
        operations=dict(api.operations),
        documentation=about.text("description"),
        warnings=contract.warnings,
    )


def _check_version(contract: Contract) -> None:
    node = contract.root.get("swagger" if contract.is_swagger else "openapi")
    version = ".".join(contract.version.split(".")[:2])
    if version.startswith("3.") and version not in KNOWN_VERSIONS:
        contract.warn(node, f"OpenAPI {contract.version} is read as 3.1.")
    elif version not in KNOWN_VERSIONS:
        raise node.error(f"the version '{contract.version}' is unknown. Use 2.0, 3.0 or 3.1.")


def _path_items(contract: Contract) -> Iterator[tuple[str, Node]]:
    paths = contract.resolved(contract.root.get("paths"))
    if paths.value is not None and not paths.is_mapping:
        raise paths.error("'paths' must be a mapping from each path to its operations.")
    _warn_of_repeats(contract, paths)
    for path, listed in paths.entries():
        if path.startswith("x-"):
            continue
        if not path.startswith("/"):
            contract.warn(listed, f"the path '{path}' is read as '/{path}'.")
        item = contract.optional(listed)
        _warn_of_repeats(contract, item)
        yield "/" + path.removeprefix("/"), item


def _operation(api: Api, path: str, method: str, item: Node, node: Node) -> RestOperation:
    declared = node.text("operationId") or f"{method.upper()} {path}"
    name = declared
    if name in api.operations:
        name = next(n for number in count(2) if (n := f"{name}_{number}") not in api.operations)
        message = f"the operationId '{declared}' is used twice, so this one is named '{name}'."
        api.contract.warn(node.get("operationId"), message)
    _warn_of_calls_back(node, "callbacks", api.contract)
    statuses = (status for status, _ in node.get("responses").entries())
    return RestOperation(
        name=name,
        declared_name=name,
        group=GROUP,
        place=node.place,
        documentation="\n\n".join(filter(None, map(node.text, ("summary", "description")))),
        safe=method in SAFE_METHODS,
        faults=tuple(status for status in statuses if status.isdigit() and status >= "400"),
        method=method.upper(),
        path=path,
        api=api,
        node=node,
        path_item=item,
    )


def _warn_of_repeats(contract: Contract, node: Node) -> None:
    for key in node.value.repeated if node.is_mapping else ():
        contract.warn(node.get(key), f"'{key}' is given twice, and only this one counts.")


def _warn_of_calls_back(holder: Node, key: str, contract: Contract) -> None:
    if holder.get(key).value:
        contract.warn(holder.get(key), f"{key} are not auditioned: the service makes those calls.")
