// The suite in `orders/` and `orders_rest/` for k6, which has no schema validator.
import { check } from "k6";
import { parseHTML } from "k6/html";
import http from "k6/http";

const { STYLE, READING, ENDPOINT, CALLS, CONNECTIONS } = __ENV;

export const options = {
  vus: Number(CONNECTIONS),
  iterations: Number(CALLS),
  thresholds: { checks: ["rate==1"] },
};

const REQUEST =
  '<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"><soap:Body>' +
  '<getOrder xmlns="urn:audition:benchmarks:orders"><order>OR-1042</order></getOrder>' +
  "</soap:Body></soap:Envelope>";
const PARAMETERS = {
  headers: {
    "Content-Type": "text/xml; charset=utf-8",
    SOAPAction: '"urn:audition:benchmarks:orders:getOrder"',
  },
};

// The cheapest way, though it would pass an answer that is not even XML.
const TEXT_CHECKS = {
  "status is shipped": (text) => text.includes("<status>shipped</status>"),
  "total is 41.00": (text) => text.includes("<total>41.00</total>"),
  "second quantity is 2": (text) => {
    const second = text.indexOf("<quantity>", text.indexOf("</line>"));
    return text.startsWith("<quantity>2<", second);
  },
};

// k6/html is the only parser of markup that k6 has.
const TREE_CHECKS = {
  "status is shipped": (tree) => tree.find("status").text() === "shipped",
  "total is 41.00": (tree) => Number(tree.find("total").text()) === 41,
  "second quantity is 2": (tree) => tree.find("quantity").eq(1).text() === "2",
};

// A selector spares building the whole value.
const REST_CHECKS = {
  "status is shipped": (response) => response.json("status") === "shipped",
  "total is 41.00": (response) => response.json("total") === 41,
  "second quantity is 2": (response) => response.json("line.1.quantity") === 2,
};

export default function () {
  if (STYLE === "REST") {
    check(http.get(`${ENDPOINT}/orders/OR-1042`), REST_CHECKS);
  } else if (READING === "tree") {
    check(parseHTML(http.post(ENDPOINT, REQUEST, PARAMETERS).body), TREE_CHECKS);
  } else {
    check(http.post(ENDPOINT, REQUEST, PARAMETERS).body, TEXT_CHECKS);
  }
}
