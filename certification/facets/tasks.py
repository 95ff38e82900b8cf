from certification.facets import recordings
from portal.periodic import every


@every(30)
def finish_overdue_recordings() -> None:
    recordings.finish_overdue()
