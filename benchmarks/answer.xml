<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
<soap:Body>
<getOrderResponse xmlns="urn:audition:benchmarks:orders">
<trace>$request_id</trace>
<order>OR-1042</order>
<status>shipped</status>
<placed>2030-01-05</placed>
<line><article>AR-0001</article><title>Pencil</title><quantity>4</quantity><price>0.50</price></line>
<line><article>AR-0002</article><title>Notebook</title><quantity>2</quantity><price>3.25</price></line>
<line><article>AR-0003</article><title>Ruler</title><quantity>1</quantity><price>1.20</price></line>
<line><article>AR-0004</article><title>Eraser</title><quantity>3</quantity><price>0.40</price></line>
<line><article>AR-0005</article><title>Stapler</title><quantity>1</quantity><price>7.90</price></line>
<line><article>AR-0006</article><title>Envelope</title><quantity>20</quantity><price>0.10</price></line>
<line><article>AR-0007</article><title>Ink</title><quantity>2</quantity><price>4.15</price></line>
<line><article>AR-0008</article><title>Folder</title><quantity>5</quantity><price>0.80</price></line>
<line><article>AR-0009</article><title>Tape</title><quantity>2</quantity><price>1.35</price></line>
<line><article>AR-0010</article><title>Scissors</title><quantity>1</quantity><price>5.20</price></line>
<total>41.00</total>
</getOrderResponse>
</soap:Body>
</soap:Envelope>
