# POSTGRES_PASSWORD=... docker compose up; the API's log shows the first key, once.
x-trimwatch: &trimwatch
  build: .
  restart: unless-stopped
  environment:
    TRIMWATCH_DATABASE_URL: postgresql://trimwatch@database/trimwatch
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: trimwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "trimwatch"]
      interval: 2s
      retries: 30

  api:
    <<: *trimwatch
    command: ["serve", "--workers", "0"]
    ports:
      - "127.0.0.1:8000:8000"

  worker:
    <<: *trimwatch
    command: ["worker"]
    deploy:
      replicas: 2

volumes:
  database:
