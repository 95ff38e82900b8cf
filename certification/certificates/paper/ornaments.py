"""The border, the seal and the QR code."""

from math import cos, pi, sin

from reportlab.graphics.barcode.qr import QrCode
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.pagesizes import A4, landscape
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from certification.certificates.paper.lettering import CREAM, DARK_GOLD, GOLD

WIDTH, HEIGHT = landscape(A4)
NIGHT, PAPER = HexColor("#16152e"), HexColor("#fffdf8")


def border(canvas: Canvas) -> None:
    canvas.setFillColor(PAPER)
    canvas.rect(0, 0, WIDTH, HEIGHT, stroke=0, fill=1)
    for inset, weight, colour in ((22, 5, NIGHT), (29, 1.2, GOLD), (32.5, 0.4, GOLD)):
        canvas.setStrokeColor(colour)
        canvas.setLineWidth(weight)
        canvas.rect(inset, inset, WIDTH - 2 * inset, HEIGHT - 2 * inset)
    canvas.setFillColor(GOLD)
    for x in (43, WIDTH - 43):
        for y in (43, HEIGHT - 43):
            _rosette(canvas, x, y, 3.4, 1.6, 4, GOLD)


def rule(canvas: Canvas, y: float) -> None:
    canvas.setStrokeColor(GOLD)
    canvas.setLineWidth(0.6)
    for side in (-1, 1):
        canvas.line(WIDTH / 2 + side * 12, y, WIDTH / 2 + side * 110, y)
    _rosette(canvas, WIDTH / 2, y, 3.4, 1.6, 4, GOLD)


def seal(canvas: Canvas, x: float, y: float) -> None:
    _rosette(canvas, x, y, 39, 1.8, 28, GOLD)
    canvas.setStrokeColor(CREAM)
    canvas.setLineWidth(0.35)
    for phase in range(4):
        canvas.drawPath(_wave(canvas, x, y, 29.5, 4, 12, phase * pi / 2))
    canvas.setFillColor(CREAM)
    canvas.circle(x, y, 23, stroke=0, fill=1)
    canvas.setStrokeColor(DARK_GOLD)
    canvas.setLineWidth(4)
    canvas.setLineCap(1)
    canvas.lines([(x - 10, y - 1, x - 3, y - 8), (x - 3, y - 8, x + 11, y + 8)])


def qr_code(canvas: Canvas, address: str, x: float, y: float, size: float) -> None:
    canvas.setFillColor(NIGHT)
    QrCode(address, width=size, height=size, qrLevel="M", qrBorder=0).drawOn(canvas, x, y)
    canvas.linkURL(address, (x, y, x + size, y + size))


def _rosette(
    canvas: Canvas, x: float, y: float, radius: float, depth: float, lobes: int, colour: Color
) -> None:
    canvas.setFillColor(colour)
    canvas.drawPath(_wave(canvas, x, y, radius, depth, lobes, 0), stroke=0, fill=1)


def _wave(
    canvas: Canvas, x: float, y: float, radius: float, depth: float, lobes: int, phase: float
) -> PDFPathObject:
    path, steps = canvas.beginPath(), lobes * 12
    for step in range(steps):
        angle = 2 * pi * step / steps
        reach = radius + depth * cos(lobes * angle + phase)
        (path.lineTo if step else path.moveTo)(x + reach * cos(angle), y + reach * sin(angle))
    path.close()
    return path
