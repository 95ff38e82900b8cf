"""Small processes, written around one WSDL, and ways to run them."""

from certification.engine.processes.cases.judging import played
from certification.engine.processes.cases.model import Case, Step
from certification.engine.processes.partners import Partners
from portal.demo.examples.soap import SPECIFICATIONS
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel.model import BPEL
from registry.descriptions.formats.bpel.reader import read_process

LOAN = SPECIFICATIONS / "loan"
WSDL = """
<definitions targetNamespace="urn:t" xmlns:t="urn:t" xmlns="http://schemas.xmlsoap.org/wsdl/"
    xmlns:xs="http://www.w3.org/2001/XMLSchema"
    xmlns:p="http://docs.oasis-open.org/wsbpel/2.0/plnktype"
    xmlns:v="http://docs.oasis-open.org/wsbpel/2.0/varprop">
  <types><xs:schema targetNamespace="urn:t">
    <xs:complexType name="Order"><xs:sequence>
      <xs:element name="n" type="xs:int"/>
      <xs:element name="m" type="xs:int"/>
      <xs:element name="word" type="xs:string"/>
      <xs:element name="price" type="xs:decimal"/>
      <xs:element name="rush" type="xs:boolean"/>
      <xs:element name="note" type="xs:string" minOccurs="0"/>
      <xs:element name="gift" type="xs:string" nillable="true"/>
      <xs:element name="code"><xs:simpleType><xs:restriction base="xs:string">
        <xs:pattern value="[A-C][0-9]{2}"/></xs:restriction></xs:simpleType></xs:element>
      <xs:choice>
        <xs:element name="card" type="xs:string"/><xs:element name="cash" type="xs:int"/>
      </xs:choice>
      <xs:element name="item" type="xs:int" minOccurs="0" maxOccurs="5"/>
      MORE
    </xs:sequence><xs:attribute name="kind" type="xs:string"/></xs:complexType>
    <xs:element name="word" type="xs:string"/>
  </xs:schema></types>
  <message name="order"><part name="o" type="t:Order"/></message>
  <message name="number"><part name="n" type="xs:int"/></message>
  <message name="text"><part name="s" type="xs:string"/></message>
  <message name="excuse"><part name="why" element="t:word"/></message>
  <portType name="Shop">
    <operation name="start"><input message="t:order"/><output message="t:text"/></operation>
    <operation name="ask"><input message="t:number"/><output message="t:text"/></operation>
    <operation name="tell"><input message="t:number"/></operation>
  </portType>
  <portType name="Depot">
    <operation name="get">
      <input message="t:number"/><output message="t:number"/><fault name="Gone" message="t:excuse"/>
    </operation>
    <operation name="put"><input message="t:number"/></operation>
  </portType>
  <p:partnerLinkType name="Both">
    <p:role name="shop" portType="t:Shop"/><p:role name="depot" portType="t:Depot"/>
  </p:partnerLinkType>
  <v:property name="id" type="xs:int"/>
  <v:propertyAlias propertyName="t:id" messageType="t:number" part="n"/>
  <v:propertyAlias propertyName="t:id" messageType="t:order" part="o">
    <v:query>n</v:query>
  </v:propertyAlias>
</definitions>
"""
FRAME = f"""<process name="P" targetNamespace="urn:p" xmlns="{BPEL}" xmlns:b="{BPEL}"
    xmlns:t="urn:t" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:x="urn:vendor"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" suppressJoinFailure="yes">
  <import location="t.wsdl"/>
  <partnerLinks>
    <partnerLink name="client" partnerLinkType="t:Both" myRole="shop"/>
    <partnerLink name="depot" partnerLinkType="t:Both" partnerRole="depot"/>
  </partnerLinks>
  <variables>
    <variable name="in" messageType="t:order"/><variable name="out" messageType="t:text"/>
    <variable name="num" messageType="t:number"/><variable name="word" element="t:word"/>
    <variable name="i" type="xs:int"><from>0</from></variable>
  </variables>
  <correlationSets>
    <correlationSet name="c" properties="t:id"/><correlationSet name="d" properties="t:id"/>
  </correlationSets>
  <sequence>
    <receive name="Start" partnerLink="client" operation="start" variable="in" createInstance="yes">
      <correlations><correlation set="c" initiate="yes"/>
        <correlation set="d" initiate="yes"/></correlations>
    </receive>
    <assign name="Begin">
      <copy><from>''</from><to>$out.s</to></copy><copy><from>$in.o/n</from><to>$num.n</to></copy>
    </assign>
BODY
  </sequence>
</process>"""
REPLY = '<reply name="Reply" partnerLink="client" operation="start" variable="out"/>'
GET = (
    '<invoke name="Get" partnerLink="depot" operation="get" '
    'inputVariable="num" outputVariable="num"/>'
)
THROW = '<throw faultName="t:oops"/>'
TIED = '<correlations><correlation set="c"/></correlations>'
ORDER = {
    "n": 1,
    "m": 2,
    "word": "w",
    "price": 1,
    "rush": True,
    "gift": "g",
    "code": "A00",
    "card": "c",
}


def files_of(body, reply=REPLY, fields="", **others):
    text = FRAME.replace("BODY", body + reply)
    files = {"p.bpel": text, "t.wsdl": WSDL.replace("MORE", fields)}
    files |= {name.replace("_", "."): content for name, content in others.items()}
    return {name: content.encode() for name, content in files.items()}


def process_of(body, reply=REPLY, fields="", **others):
    return read_process(Bundle(files_of(body, reply, fields, **others).items()))


def loan(*replacements, **others):
    files = {each.name: each.read_text() for each in LOAN.iterdir()} | others
    for old, new in replacements:
        assert old in files["loan.bpel"]
        files["loan.bpel"] = files["loan.bpel"].replace(old, new)
    return read_process(Bundle((name, text.encode()) for name, text in files.items()))


def put(source, target, **attributes):
    more = "".join(f' {key}="{value}"' for key, value in attributes.items())
    source = source if source.startswith("<literal") else escaped(source)
    return f"<assign><copy{more}><from>{source}</from><to>{target}</to></copy></assign>"


def escaped(text):
    return text.replace("<", "&lt;")


def say(text, inside=""):
    """Adds to the reply, which so records what ran, and in which order."""
    copy = f"<copy><from>concat($out.s, {text})</from><to>$out.s</to></copy>"
    return f"<assign>{inside}{copy}</assign>"


def when(condition, then="<empty/>", name="If"):
    return f'<if name="{name}"><condition>{escaped(condition)}</condition>{then}</if>'


def repeat(condition, body):
    return f'<while name="Loop"><condition>{escaped(condition)}</condition>{body}</while>'


def sequence(*members):
    return f"<sequence>{''.join(members)}</sequence>"


def scope(*inside, **attributes):
    more = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<scope{more}>{''.join(inside)}</scope>"


def catching(handler="<empty/>"):
    return f"<faultHandlers><catchAll>{handler}</catchAll></faultHandlers>"


def undone(handler):
    return f"<compensationHandler>{handler}</compensationHandler>"


def pause(duration):
    return f"<wait><for>'{duration}'</for></wait>"


def for_each(first, last, body, parallel="no", completion=""):
    bounds = f"<startCounterValue>{first}</startCounterValue>"
    bounds += f"<finalCounterValue>{last}</finalCounterValue>"
    completion = completion and f"<completionCondition>{completion}</completionCondition>"
    start = f'<forEach name="Each" counterName="k" parallel="{parallel}">'
    return f"{start}{bounds}{completion}<scope>{body}</scope></forEach>"


def play(process, *steps, **order):
    start = Step("send", "client.start", {"o": ORDER | order})
    return played(Case("a case", 2, [start, *steps]), Partners(process))


def said(process, *steps, **order):
    """The last reply's text, or else the fault or the outcome."""
    found = play(process, *steps, **order).behaviour
    replies = [each for each in found.outputs if each.action == "reply"]
    return replies[-1].values["s"] if replies and not found.fault else found.fault or found.outcome
