"""A shop tests its loan process, and the stored cases catch a threshold that moves."""

from certification.processes import testing, uploading
from portal.demo.examples.soap import SPECIFICATIONS
from portal.demo.seeding import Cast
from registry.specifications.reading import Upload


def stage(cast: Cast) -> None:
    user = cast.subscriber
    files = {each.name: each.read_bytes() for each in sorted((SPECIFICATIONS / "loan").iterdir())}
    reading = uploading.read_upload(Upload(list(files.items())))
    first = uploading.create(user, reading, "Loan approval")
    testing.generate(first, user, "branches")
    testing.run(first, user)
    testing.inject(first, user, ["Assess"], ["failure"])
    changed = [("loan.bpel", files["loan.bpel"].replace(b"10000", b"12000"))]
    reading = uploading.read_upload(Upload(changed), first)
    testing.run(uploading.add_version(first, user, reading, note="A higher threshold"), user)
