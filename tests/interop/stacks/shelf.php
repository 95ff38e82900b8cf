<?php
// A correct service on PHP's SoapServer, for shelf.wsdl. Books are files in the working folder.

class Shelf
{
    function trace($header) {}

    function addBook($request)
    {
        $book = (array) ($request->book ?? []);
        $title = $book["title"] ?? null;
        $pages = $book["pages"] ?? null;
        $isValid = is_string($title) && preg_match('/^[A-Za-z][A-Za-z ]{0,39}$/D', $title)
            && in_array($book["cover"] ?? null, ["hard", "soft"], true)
            && is_int($pages) && $pages >= 1 && $pages <= 5000;
        if (!$isValid) throw new SoapFault("Client", "This is no book.");
        $bookId = random_int(1, 2 ** 31 - 1);
        file_put_contents("$bookId.book", serialize($book));
        return ["bookId" => $bookId];
    }

    function getBook($request)
    {
        return ["book" => unserialize(file_get_contents($this->fileOf($request)))];
    }

    function deleteBook($request)
    {
        return ["deleted" => unlink($this->fileOf($request))];
    }

    function countWords($request)
    {
        return ["count" => count($request->word ?? [])];
    }

    function notify($request) {}

    private function fileOf($request)
    {
        $bookId = $request->bookId ?? null;
        if (is_int($bookId) && is_file("$bookId.book")) return "$bookId.book";
        $detail = ["reason" => "unknown"];
        throw new SoapFault("Client", "There is no such book.", null, $detail, "NoSuchBook");
    }
}

$options = ["cache_wsdl" => WSDL_CACHE_NONE, "features" => SOAP_SINGLE_ELEMENT_ARRAYS];
$server = new SoapServer(getenv("WSDL"), $options);
$server->setClass(Shelf::class);
$server->handle();
