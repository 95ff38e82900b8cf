FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv --without-pip /opt/audition \
    && pip --python /opt/audition/bin/python install --no-cache-dir \
        --constraint /source/requirements.lock /source

FROM python:3.11-slim-bookworm
# Graphviz measures the text of diagrams with these fonts, and its wheel leaves out these libraries.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fontconfig-config fonts-liberation \
        libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data audition \
    && install --directory --owner audition --mode 700 /data
COPY --from=build /opt/audition /opt/audition
ENV PATH=/opt/audition/bin:$PATH
ENV AUDITION_DATA=/data
ENV AUDITION_LISTEN=0.0.0.0:8000
ENV PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["audition", "health"]
CMD ["audition", "serve"]
