# A portal in production. Copy .env.example to .env first; docs/guides/operator.md has the steps.

x-portal: &portal
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgres://audition:${POSTGRES_PASSWORD}@postgres:5432/audition
    REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379/0
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local # rotates

x-role: &role
  <<: *portal
  restart: unless-stopped
  stop_grace_period: 45s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, audition, health]
    interval: 10s
    timeout: 10s
    start_period: 60s

services:
  migrate:
    <<: *portal
    command: [audition, migrate]
    healthcheck: {disable: true}
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *role
    command: [audition, serve]
    ports: ["127.0.0.1:8000:8000"] # for the proxy that speaks TLS

  worker:
    <<: *role
    command: [audition, worker]
    deploy: {replicas: 2}

  beat:
    <<: *role
    command: [audition, beat]

  postgres:
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: audition
      POSTGRES_DB: audition
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env to the output of openssl rand -hex 32}
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256mb
    restart: unless-stopped
    logging: *logging
    healthcheck:
      # By TCP, since the server that makes a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=audition]
      interval: 5s
      start_period: 60s

  # It holds nothing that must last, and so saves nothing.
  redis:
    image: redis:7
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env to the output of openssl rand -hex 32}
    restart: unless-stopped
    logging: *logging
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

networks:
  default:
    ipam:
      config:
        - subnet: 172.31.250.0/24 # fixed, so that AUDITION_PROXIES can name its gateway

volumes:
  database: {}
