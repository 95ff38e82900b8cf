"""A correct service on FastAPI, which writes its own OpenAPI 3.1 document."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import count
from typing import Annotated, Literal
from uuid import UUID, uuid4

from fastapi import Cookie, FastAPI, Form, Header, HTTPException, Query, UploadFile
from pydantic import BaseModel, Field

app = FastAPI(responses={400: {}, 404: {}})
shelves, numbers = {}, count(1)


class NewShelf(BaseModel):
    label: str = Field(min_length=1, max_length=30)
    code: str | None = Field(None, pattern=r"^[A-Z]{2}\d{1,3}$")


class Shelf(NewShelf):
    id: UUID


class Novel(BaseModel):
    kind: Literal["novel"]
    pages: int = Field(gt=0, le=5000)


class Atlas(BaseModel):
    kind: Literal["atlas"]
    scale: float = Field(gt=0, lt=1)


class NewBook(BaseModel):
    title: str
    form: Novel | Atlas = Field(discriminator="kind")
    tags: set[str] = Field(set(), max_length=4)


class Book(NewBook):
    id: int


class Scalars(BaseModel):
    flag: bool
    whole: int | None = None
    ratio: float | None = None
    price: Decimal | None = Field(None, max_digits=8, decimal_places=2)
    day: date | None = None
    moment: datetime | None = None
    clock: time | None = None
    span: timedelta | None = None
    pair: tuple[int, str] | None = None
    counts: dict[str, int] = {}


class Tree(BaseModel):
    name: str
    children: list["Tree"] = []


def found(things, key):
    if key not in things:
        raise HTTPException(404, "There is no such thing.")
    return things[key]


@app.post("/shelves", status_code=201)
async def add_shelf(new: NewShelf) -> Shelf:
    shelf = Shelf(id=uuid4(), **new.model_dump())
    shelves[shelf.id] = shelf, {}
    return shelf


@app.get("/shelves")
async def list_shelves(
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
    labels: Annotated[list[str] | None, Query()] = None,
    x_trace: Annotated[str | None, Header()] = None,
    theme: Annotated[Literal["light", "dark"], Cookie()] = "light",
) -> list[Shelf]:
    return [each for each, _ in shelves.values() if not labels or each.label in labels][:limit]


@app.delete("/shelves/{shelf_id}", status_code=204)
async def delete_shelf(shelf_id: UUID) -> None:
    found(shelves, shelf_id)
    del shelves[shelf_id]


@app.post("/shelves/{shelf_id}/books", status_code=201)
async def add_book(shelf_id: UUID, new: NewBook) -> Book:
    book = Book(id=next(numbers), **new.model_dump())
    found(shelves, shelf_id)[1][book.id] = book
    return book


@app.get("/shelves/{shelf_id}/books/{book_id}")
async def get_book(shelf_id: UUID, book_id: int) -> Book:
    return found(found(shelves, shelf_id)[1], book_id)


@app.post("/echo")
async def echo(scalars: Scalars) -> Scalars:
    return scalars


@app.post("/tree")
async def echo_tree(tree: Tree) -> Tree:
    return tree


@app.post("/greeting")
async def greet(name: Annotated[str, Form()], times: Annotated[int, Form(ge=0, le=3)] = 1) -> str:
    return name * times


@app.post("/size")
async def measure(file: UploadFile) -> int:
    return len(await file.read())
