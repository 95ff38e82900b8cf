from certification.selections import ranking, searching
from portal.periodic import every


@every(5)
def follow_the_registry() -> None:
    ranking.index_newly_listed()
    searching.repeat_due()
