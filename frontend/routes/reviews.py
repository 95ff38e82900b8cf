from django.urls import path

from frontend.api.materials import Materials
from frontend.api.reviews import Reviews
from frontend.views.reviews import acting, library, queue, reading

REVIEW = "reviews/<uuid:review_id>/"

pages = [
    path("reviews/", queue.listed, name="reviews"),
    path("reviews/routine/", queue.approve_routine, name="approve_routine"),
    path(REVIEW, reading.detail, name="review"),
    path(f"{REVIEW}approve/", acting.approve, name="approve"),
    path(f"{REVIEW}reject/", acting.reject, name="reject"),
    path(f"{REVIEW}waive/", acting.waive, name="waive"),
    path(f"{REVIEW}waivers/<slug:point>/withdraw/", acting.withdraw_waiver, name="unwaive"),
    path(f"{REVIEW}run/", acting.run_again, name="review_again"),
    path(f"{REVIEW}write/", acting.write, name="review_write"),
    path(f"{REVIEW}add/", acting.add, name="review_add"),
    path(f"{REVIEW}additions/<uuid:material_id>/remove/", acting.remove, name="review_remove"),
    path("library/", library.shelf, name="library"),
    path("library/<uuid:material_id>.zip", library.files, name="material_files"),
    path("library/<uuid:material_id>/remove/", library.remove, name="unshelve"),
]
resources = [("reviews", Reviews, "review"), ("materials", Materials, "material")]
