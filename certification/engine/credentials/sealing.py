"""An XML signature over some elements of a message."""

from base64 import b64encode

import xmlsec
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from cryptography.hazmat.primitives.serialization import Encoding

from certification.engine.credentials.model import Signature
from registry.descriptions.files.xml import Element, local, namespace_of

CANONICAL = xmlsec.constants.TransformExclC14N


class Seal:
    """`id_name` is the qualified name of the attribute by which a signature refers to a part."""

    def __init__(self, signature: Signature, id_name: str) -> None:
        certificate = x509.load_pem_x509_certificate(signature.identity.certificate)
        self.certificate = b64encode(certificate.public_bytes(Encoding.DER)).decode()
        family = "Rsa" if isinstance(certificate.public_key(), RSAPublicKey) else "Ecdsa"
        self._method = getattr(xmlsec.constants, f"Transform{family}{signature.algorithm.title()}")
        self._digest = getattr(xmlsec.constants, f"Transform{signature.algorithm.title()}")
        self._key = xmlsec.Key.from_memory(
            signature.identity.key, xmlsec.constants.KeyDataFormatPem
        )
        self._id_name = id_name

    def sign(self, holder: Element, parts: list[Element]) -> Element:
        """Appends the signature to `holder`, and gives its empty `KeyInfo`."""
        signature = xmlsec.template.create(holder, CANONICAL, self._method, ns="ds")
        holder.append(signature)
        context = xmlsec.SignatureContext()
        context.key = self._key
        for number, part in enumerate(parts):
            part.set(self._id_name, f"signed-{number}")
            context.register_id(part, local(self._id_name), namespace_of(self._id_name))
            reference = xmlsec.template.add_reference(
                signature, self._digest, uri=f"#signed-{number}"
            )
            xmlsec.template.add_transform(reference, CANONICAL)
        context.sign(signature)
        return xmlsec.template.ensure_key_info(signature)
