"""The base of every generated client."""

from typing import Any

from certification.engine.selection.adapters.parts.carrying import carried
from certification.engine.selection.adapters.parts.program import Fault, converted


class Adapter:
    wire: Any

    def _call(self, plan: dict[str, Any], inputs: dict[str, Any]) -> Any:
        request = converted(carried(inputs, plan["inputs"], plan["request"]), plan["input_types"])
        try:
            answer = self.wire.call(plan["how"], request or {})
        except Fault as fault:
            named = [ours for ours, theirs in plan["faults"] if theirs in fault.names]
            raise Fault(str(fault), [*(named or plan["other_faults"]), *fault.names]) from fault
        result = carried(answer, plan["outputs"], plan["result"])
        return converted(result, plan["result_types"], is_result=True)
