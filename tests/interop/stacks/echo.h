// gSOAP writes a WSDL and a server's skeleton from this file. Its style is chosen when it is built.

//gsoap ns service name: echo
//gsoap ns service namespace: urn:audition:gsoap
//gsoap ns service location: http://127.0.0.1/
//gsoap ns schema namespace: urn:audition:gsoap

enum ns__Cover { hard, soft };
typedef int ns__Pages 1:5000;

struct ns__Book {
  std::string title 1;
  enum ns__Cover cover 1;
  ns__Pages pages 1;
  struct ns__Book *sequel 0;
};

struct ns__Scalars {
  bool flag 1;
  LONG64 whole 1;
  unsigned short small 1;
  double ratio 1;
  time_t moment 1;
};

struct Books {
  struct ns__Book *__ptr;
  int __size;
};

struct xsd__base64Binary {
  unsigned char *__ptr;
  int __size;
};

int ns__echoText(std::string text, std::string &result);
int ns__echoBook(struct ns__Book book, struct ns__echoBookResponse { struct ns__Book result; } &);
int ns__echoBooks(struct Books books, struct ns__echoBooksResponse { struct Books result; } &);
int ns__echoBlob(
  struct xsd__base64Binary blob, struct ns__echoBlobResponse { struct xsd__base64Binary result; } &);
int ns__echoScalars(
  struct ns__Scalars scalars, struct ns__echoScalarsResponse { struct ns__Scalars result; } &);
int ns__notify(std::string text, void);
