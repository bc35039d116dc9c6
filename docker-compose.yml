# DEEPEN_API_KEYS=name:key REDIS_PASSWORD=… docker compose up --build --scale worker=4
name: deepen

x-deepen: &deepen
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  depends_on:
    redis:
      condition: service_healthy

x-environment: &environment
  DEEPEN_REDIS_URL: redis://:${REDIS_PASSWORD:?set it to letters and digits, such as from openssl rand -hex 24}@redis:6379/0
  # A setting with no value here is taken from your environment or from .env, if it is there.
  DEEPEN_LOG_LEVEL:
  DEEPEN_MAX_LOAD_MB:
  DEEPEN_MAX_LOAD_S:

services:
  api:
    <<: *deepen
    command: [api, --host, 0.0.0.0]
    ports: ["${DEEPEN_PUBLISH:-127.0.0.1:8080}:8080"]
    volumes: [/tmp]  # Large bodies wait here while they are checked.
    environment:
      <<: *environment
      DEEPEN_API_KEYS: ${DEEPEN_API_KEYS:?set it to name:key}
      DEEPEN_API_PROCESSES:
      DEEPEN_CHECKERS:
      DEEPEN_CORS_ORIGINS:
      DEEPEN_JOB_TTL_S:
      DEEPEN_MAX_BODY_MB:
      DEEPEN_MAX_CHECK_S:
      DEEPEN_MAX_MEMORY_MB:
      DEEPEN_MAX_QUEUED:
      DEEPEN_MAX_THREADS:
      DEEPEN_MAX_TIME_MS:
      DEEPEN_WEBHOOK_ALLOW:
      DEEPEN_WEBHOOK_SECRET:

  worker:
    <<: *deepen
    command: [worker, --heartbeat-file, /tmp/heartbeat]
    deploy:
      replicas: 2
    tmpfs: [/tmp]
    volumes: ["cache:/cache"]
    environment: *environment
    healthcheck:
      test: [CMD-SHELL, "find /tmp/heartbeat -newermt '10 seconds ago' | grep --quiet ."]
      interval: 10s
      start_period: 30s

  redis:
    image: redis:7
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?}
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --save
      - ""
      - --maxmemory
      - ${REDIS_MAXMEMORY:-2gb}
      - --maxmemory-policy
      - noeviction
    restart: unless-stopped
    volumes: ["redis:/data"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep --quiet PONG"]
      interval: 5s
      start_period: 60s

volumes:
  cache:
  redis:
