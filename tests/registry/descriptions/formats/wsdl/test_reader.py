import pytest

from registry.descriptions.checking.usability import require_usable
from registry.descriptions.problems import SpecificationError
from tests.registry.descriptions.formats.wsdl.samples import (
    ELEMENT_PART,
    LITERAL,
    TEXT_ECHO,
    Echo,
    binding,
    bound,
    definitions,
    echo,
    element,
    operation,
    read,
    restriction,
    schema,
    sequence,
    wsdl,
)

CODE = restriction("Code", "xs:string", length=2)
GROUP = '<xs:group ref="t:G{}"/>'
CODED = echo(sequence(element("code", "t:Code")))


def warnings(interface):
    return [str(each) for each in interface.lint()]


def with_second_operation(types="", message="t:other", parts='<part name="p" element="t:other"/>'):
    return wsdl(
        TEXT_ECHO + types,
        operations=operation() + operation("other", message),
        bindings=bound() + bound("other"),
        more=f'<message name="other">{parts}</message>',
    )


def test_a_clean_wsdl_gives_its_operations_and_no_warning():
    interface = read(
        wsdl(operations=operation(more="<documentation>Says it\nback.</documentation>"))
    )
    found = interface.operations["echo"]
    assert (interface.name, found.group, str(found.place)) == ("Echo", "Echo", "echo.wsdl:4")
    assert found.documentation == "Says it back."
    assert list(found.request.fields) == ["text"]
    assert warnings(interface) == []


def test_a_name_that_two_port_types_share_is_made_unique():
    more = f'<portType name="Twin">{operation()}</portType>'
    more += binding(bound(), name="TwinBinding", port_type="t:Twin")
    operations = read(wsdl(more=more)).operations
    assert list(operations) == ["Echo.echo", "Twin.echo"]
    assert {each.declared_name for each in operations.values()} == {"echo"}


def test_a_dangling_type_costs_only_the_operation_that_uses_it():
    interface = read(with_second_operation(element("other", "t:Cod") + CODE))
    assert interface.operations["echo"].defect is None
    cause = "echo.wsdl:2: no type 'Cod' is defined in the namespace 'urn:t'. Did you mean 'Code'?"
    assert str(interface.operations["other"].defect) == cause
    assert warnings(interface) == [f"{cause} Operation other cannot be tested."]


def test_the_other_operations_are_still_validated():
    service = Echo(with_second_operation(element("other", "t:Missing")))
    assert service.breach({"text": "a"}) == ""
    assert service.breach({}) == "echo: <text> is missing"


def test_a_dangling_message_or_element_is_a_defect_with_its_line():
    assert (
        "echo.wsdl:4: no message 'gone'" in warnings(read(with_second_operation("", "t:gone")))[0]
    )
    assert "echo.wsdl:6: no element 'other'" in warnings(read(with_second_operation()))[0]


def test_a_dangling_header_is_left_out_with_a_warning():
    body = LITERAL + '<soap:header message="t:head" part="p" use="literal"/>'
    more = '<message name="head"><part name="p" element="t:gone"/></message>'
    interface = read(wsdl(body=body, more=more))
    assert list(interface.operations["echo"].request.fields) == ["text"]
    assert warnings(interface)[0].endswith("The header 'p' is left out.")


def test_a_missing_import_is_named_with_how_to_supply_it():
    types = '<xs:import namespace="urn:o" schemaLocation="http://example.invalid/o.xsd"/>'
    types += '<xs:element xmlns:o="urn:o" name="echo" type="o:Thing"/>'
    with pytest.raises(SpecificationError) as caught:
        require_usable(read(wsdl(types)))
    assert "echo.wsdl: no operation here can be called" in str(caught.value)
    assert (
        "echo.wsdl:2: the import 'http://example.invalid/o.xsd' is missing. "
        "Save that file beside this one, or add it to the upload."
    ) in str(caught.value)


def test_an_import_does_not_reach_the_disk(tmp_path):
    (path := tmp_path / "code.xsd").write_text(schema(CODE))
    with pytest.raises(SpecificationError, match="is missing"):
        require_usable(read(wsdl(f'<xs:include schemaLocation="{path.as_uri()}"/>{CODED}')))


def test_a_wsdl_without_operations_can_be_inspected_but_not_used():
    interface = read(definitions(""))
    assert warnings(interface) == ["echo.wsdl: this has no operation to call."]
    with pytest.raises(SpecificationError, match="no operation to call"):
        require_usable(interface)


def test_chameleon_and_circular_includes_are_followed_through_backslashes():
    others = {
        "types/a.xsd": schema(
            '<xs:include schemaLocation="b.xsd"/>' + restriction("Code", "B"), ""
        ),
        "types/b.xsd": schema(
            '<xs:include schemaLocation="a.xsd"/>' + restriction("B", "xs:string", length=2), ""
        ),
    }
    service = Echo(wsdl(rf'<xs:include schemaLocation="types\a.xsd"/>{CODED}'), others)
    assert service.shape("code").max_length == 2
    assert service.breach({"code": "ab"}) == ""
    assert "length" in service.breach({"code": "abc"})


def test_a_given_schema_meets_an_import_that_names_no_file():
    types = '<xs:import namespace="urn:o" schemaLocation="service?xsd=1"/>'
    types += echo(sequence(element("code", "o:Code", 'xmlns:o="urn:o"')))
    service = Echo(wsdl(types), {"saved.xsd": schema(CODE, "urn:o")})
    assert service.shape("code").max_length == 2
    assert warnings(service.interface) == []


def test_a_redefinition_builds_on_its_original():
    narrower = restriction("Code", "t:Code", pattern="[a-z]*")
    types = f'<xs:redefine schemaLocation="code.xsd">{narrower}</xs:redefine>{CODED}'
    service = Echo(wsdl(types), {"code.xsd": schema(CODE)})
    assert [bool(service.breach({"code": code})) for code in ("ab", "AB", "abc")] == [0, 1, 1]


def test_wsdls_that_import_each_other_make_one_interface():
    abstract = definitions(
        '<import namespace="urn:b" location="echo.wsdl"/>'
        f'<types>{schema(TEXT_ECHO)}</types><message name="echo">{ELEMENT_PART}</message>'
        f'<portType name="Echo">{operation()}</portType>'
    )
    concrete = definitions(
        f'<import namespace="urn:t" location="a.wsdl"/>{binding(bound())}', "urn:b"
    )
    service = Echo(concrete, {"a.wsdl": abstract})
    assert 'SOAPAction: "urn:echo"' in service.encode({"text": ""}).headers


def test_standard_schemas_need_no_file():
    content = sequence(
        element("to", "a:EndpointReferenceType", 'xmlns:a="http://www.w3.org/2005/08/addressing"')
    )
    service = Echo.of(content + '<xs:attribute ref="xml:lang"/>')
    inputs = {"to": {"Address": "urn:x"}, "lang": "pl"}
    assert service.echoed(inputs) == inputs
    assert service.breach({**inputs, "lang": "not a language"}).startswith("echo/@lang: ")


def test_a_port_type_without_any_binding_is_taken_as_literal_soap():
    text = wsdl().replace(binding(bound()), "")
    assert "literal SOAP 1.1 is assumed" in warnings(read(text))[0]
    assert Echo(text).echoed({"text": "a"}) == {"text": "a"}


def test_an_operation_that_the_service_starts_cannot_be_called():
    notification = '<operation name="tell"><output message="t:echo"/></operation>'
    interface = read(wsdl(operations=operation() + notification, bindings=bound() + bound("tell")))
    assert interface.operations["tell"].defect.rule == "R2303"


@pytest.mark.parametrize(("levels", "copies"), [(40, 2), (2_000, 1)])
def test_definitions_that_expand_past_the_limits_cost_their_operation(levels, copies):
    groups = "".join(
        f'<xs:group name="G{n}">{sequence(GROUP.format(n + 1) * copies)}</xs:group>'
        for n in range(levels)
    )
    groups += f'<xs:group name="G{levels}">{sequence(element("a"))}</xs:group>'
    service = Echo(with_second_operation(echo(GROUP.format(0)).replace("echo", "other") + groups))
    assert "group 'G0' builds on more than" in service.interface.operations["other"].defect.message
    assert service.breach({}) == "echo: <text> is missing"
