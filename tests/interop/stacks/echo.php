<?php
// Gives back what it is given, for the rpc/encoded WSDL that gSOAP writes from echo.h.

// This stack checks no facets, so the service does.
function is_valid($value, $name = null)
{
    if (is_object($value) || is_array($value)) {
        foreach ($value as $key => $each) if (!is_valid($each, $key)) return false;
        return true;
    }
    return match ($name) {
        "cover" => in_array($value, ["hard", "soft"], true),
        "pages" => is_int($value) && $value >= 1 && $value <= 5000,
        "small" => is_int($value) && $value >= 0 && $value <= 65535,
        "whole" => is_int($value),
        "moment" => preg_match('/^(\d{4})-(\d\d)-(\d\d)T[01]\d:/', $value ?? "", $day)
            && checkdate($day[2], $day[3], $day[1]),
        default => true,
    };
}

class Mirror
{
    function __call($name, $arguments)
    {
        $given = $arguments[0] ?? null;
        if (!is_valid($given)) throw new SoapFault("Client", "This breaks the schema.");
        return $given;
    }
}

$server = new SoapServer(getenv("WSDL"), ["cache_wsdl" => WSDL_CACHE_NONE]);
$server->setClass(Mirror::class);
$server->handle();
