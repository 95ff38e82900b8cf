FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/audition \
    && /opt/audition/bin/pip install --no-cache-dir --constraint /source/requirements.lock /source

FROM python:3.11-slim
COPY --from=build /opt/audition /opt/audition
RUN useradd --uid 10001 --create-home --home-dir /data audition
ENV PATH=/opt/audition/bin:$PATH AUDITION_DATA=/data PYTHONUNBUFFERED=1
USER audition
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["audition", "serve", "--host", "0.0.0.0"]
