// A correct service on gSOAP, for echo.h. Takes a port.
#include "echo.nsmap"
#include "soapH.h"

int ns__echoText(soap *, std::string text, std::string &result) {
  result = text;
  return SOAP_OK;
}

#define ECHO(name, type)                                          \
  int ns__##name(soap *, type given, ns__##name##Response &out) { \
    out.result = given;                                           \
    return SOAP_OK;                                               \
  }

ECHO(echoBook, ns__Book)
ECHO(echoBooks, Books)
ECHO(echoBlob, xsd__base64Binary)
ECHO(echoScalars, ns__Scalars)

int ns__notify(soap *context, std::string) { return soap_send_empty_response(context, 202); }

int main(int, char **arguments) {
  soap *context = soap_new1(SOAP_C_UTFSTRING | MODE);
  context->socket_flags = MSG_NOSIGNAL;
  if (!soap_valid_socket(soap_bind(context, "127.0.0.1", atoi(arguments[1]), 100))) return 1;
  while (soap_valid_socket(soap_accept(context))) {
    soap_serve(context);
    soap_destroy(context);
    soap_end(context);
  }
}
