// A correct service on npm's `soap`. Takes a port, a WSDL file and a SOAP version.
const fs = require("node:fs");
const http = require("node:http");
const soap = require("soap");

const [port, wsdl, version] = process.argv.slice(2);
const books = new Map();
let numbers = 0;

function refuse(reason, detail) {
  const Fault =
    version === "1.2"
      ? { Code: { Value: "soap:Sender" }, Reason: { Text: reason } }
      : { faultcode: "soap:Client", faultstring: reason, ...(detail && { detail }) };
  throw { Fault: { ...Fault, statusCode: 500 } };
}

function found(request) {
  const bookId = Number(request?.bookId);
  if (!books.has(bookId)) refuse("There is no such book.");
  return bookId;
}

// This stack validates nothing, so the service checks what it will later give back.
function checked(book) {
  const { title, cover, pages } = book ?? {};
  const isValid =
    typeof title === "string" &&
    /^[A-Za-z][A-Za-z ]{0,39}$/.test(title) &&
    ["hard", "soft"].includes(cover) &&
    /^\d+$/.test(pages) &&
    pages >= 1 &&
    pages <= 5000;
  if (!isValid) refuse("This is no book.");
  return { title, cover, pages };
}

const operations = {
  addBook(request) {
    const book = checked(request?.book);
    books.set(++numbers, book);
    return { bookId: numbers };
  },
  getBook: (request) => ({ book: books.get(found(request)) }),
  deleteBook: (request) => ({ deleted: books.delete(found(request)) }),
  countWords: (request) => ({ count: [request?.word ?? []].flat().length }),
  notify() {},
};

const server = http.createServer();
const options = {
  path: "/",
  services: { Shelf: { ShelfPort: operations } },
  xml: fs.readFileSync(wsdl, "utf8"),
  forceSoap12Headers: version === "1.2",
  suppressStack: true,
  callback: () => server.listen(port, "127.0.0.1"),
};
soap.listen(server, options);
