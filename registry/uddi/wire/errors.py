"""The standard's error codes."""

from enum import IntEnum

from registry.uddi.wire.elements import Element, U, fitted

LONGEST_MESSAGE = 2000


class Code(IntEnum):
    E_tooManyOptions = 10030
    E_unrecognizedVersion = 10040
    E_unsupported = 10050
    E_authTokenExpired = 10110
    E_authTokenRequired = 10120
    E_userMismatch = 10140
    E_unknownUser = 10150
    E_invalidKeyPassed = 10210
    E_fatalError = 10500
    E_invalidValue = 20200
    E_valueNotAllowed = 20210
    E_invalidProjection = 20230
    E_assertionNotFound = 30000
    E_messageTooLarge = 30110
    E_requestDenied = 30210
    E_keyUnavailable = 40100
    E_resultSetTooLarge = 40300
    E_invalidCombination = 40500


class UddiError(Exception):
    """`blame` is the SOAP fault's code."""

    def __init__(self, code: Code, message: str, key_type: str = "", blame: str = "Client") -> None:
        self.code, self.key_type, self.blame = code, key_type, blame
        self.message = fitted(message, LONGEST_MESSAGE)
        super().__init__(f"{code.name}: {self.message}")

    def report(self) -> Element:
        result = U.result(U.errInfo(self.message, errCode=self.code.name), errno=str(self.code))
        if self.key_type:
            result.set("keyType", self.key_type)
        return U.dispositionReport(result)
