"""A parcel locker service on FastAPI, with a mistake that can be mended while it runs."""

from contextlib import contextmanager
from threading import Thread
from uuid import uuid4

import uvicorn
from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, Field

from tests.support.processes import free_port, wait_until

HEAVIEST = 20_000
UNKNOWN = {404: {"description": "No such parcel."}}


class NewParcel(BaseModel):
    recipient: str = Field(min_length=1, max_length=60, pattern="^[A-Za-z ]+$")
    grams: int = Field(ge=1, le=30_000, strict=True)


class Parcel(NewParcel):
    id: str


def lockers():
    app = FastAPI(title="Parcel lockers", generate_unique_id_function=lambda route: route.name)
    app.state.is_mended, parcels = False, {}

    @app.get("/status")
    async def status() -> dict[str, int]:
        return {"parcels": len(parcels)}

    @app.post("/parcels", status_code=201, responses={409: {"description": "Too heavy."}})
    async def deposit_parcel(parcel: NewParcel) -> Parcel:
        if parcel.grams > HEAVIEST:
            raise HTTPException(409, "No locker holds that.")
        made = Parcel(id=uuid4().hex, **parcel.model_dump())
        return parcels.setdefault(made.id, made)

    @app.get("/parcels/{parcel_id}", responses=UNKNOWN)
    async def get_parcel(parcel_id: str) -> Parcel:
        if parcel_id not in parcels:
            raise HTTPException(404)
        return parcels[parcel_id]

    @app.delete("/parcels/{parcel_id}", status_code=204, responses=UNKNOWN)
    async def collect_parcel(parcel_id: str) -> None:
        if app.state.is_mended and parcel_id not in parcels:
            raise HTTPException(404)
        del parcels[parcel_id]

    return app


@contextmanager
def served(app):
    server = uvicorn.Server(uvicorn.Config(app, port=(port := free_port()), log_level="critical"))
    (thread := Thread(target=server.run)).start()
    try:
        wait_until(lambda: server.started, what="the lockers")
        yield f"http://127.0.0.1:{port}"
    finally:
        server.should_exit = True
        thread.join()
