"""What the name of a media type says."""


def essence(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


def is_json(media_type: str) -> bool:
    return essence(media_type).endswith(("/json", "+json"))


def is_xml(media_type: str) -> bool:
    return essence(media_type).endswith(("/xml", "+xml"))
