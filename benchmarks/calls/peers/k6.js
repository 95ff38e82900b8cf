// The suite in `orders/` and `orders_rest/` for k6, which has no schema validator.
import { check } from "k6";
import http from "k6/http";

const { STYLE, ENDPOINT, CALLS, CONNECTIONS } = __ENV;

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

// Searching the text is far cheaper than parsing it with k6/html.
const SOAP_CHECKS = {
  "status is shipped": (text) => text.includes("<status>shipped</status>"),
  "total is 41.00": (text) => text.includes("<total>41.00</total>"),
  "second quantity is 2": (text) => {
    const second = text.indexOf("<quantity>", text.indexOf("</line>"));
    return text.startsWith("<quantity>2<", second);
  },
};

// A selector spares building the whole value.
const REST_CHECKS = {
  "status is shipped": (response) => response.json("status") === "shipped",
  "total is 41.00": (response) => response.json("total") === 41,
  "second quantity is 2": (response) => response.json("line.1.quantity") === 2,
};

export default function () {
  if (STYLE === "SOAP") {
    check(http.post(ENDPOINT, REQUEST, PARAMETERS).body, SOAP_CHECKS);
  } else {
    check(http.get(`${ENDPOINT}/orders/OR-1042`), REST_CHECKS);
  }
}
