# docs/deploying.md says how to write the .env file that this needs.
name: readerly

x-readerly: &readerly
  build:
    context: .
    args:
      EXTRAS: ${READERLY_EXTRAS:-}
      TAGGERS: ${READERLY_TAGGERS:-}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    READERLY_URL: ${READERLY_URL:?set it in .env to the address that people use}
    READERLY_SECRET_KEY: ${READERLY_SECRET_KEY:?set it in .env}
    # The health check asks for 127.0.0.1.
    READERLY_ALLOWED_HOSTS: 127.0.0.1,localhost,${READERLY_ALLOWED_HOSTS:-}
    READERLY_HOME: /data
    READERLY_UPLOADS: /uploads
    DATABASE_URL: postgres://readerly:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/readerly
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  volumes:
    - data:/data
    - uploads:/uploads

x-after-migrations: &after-migrations
  web: {condition: service_healthy}
  redis: {condition: service_healthy}

x-patience: &patience
  interval: 30s
  timeout: 20s
  start_period: 2m

services:
  web:
    <<: *readerly
    command:
      - sh
      - -c
      - >-
        readerly migrate --verbosity 0 &&
        exec gunicorn readerly.wsgi --bind 0.0.0.0:8000 --workers ${READERLY_WEB_PROCESSES:-2} --threads 4
        --preload --no-control-socket
    ports:
      - ${READERLY_LISTEN:-127.0.0.1:8000}:8000
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 10m

  agreement-worker:
    <<: *readerly
    command: celery --app readerly.celery worker --queues default --pool solo --without-gossip --without-mingle --without-heartbeat
    depends_on: *after-migrations
    healthcheck:
      <<: *patience
      test: [CMD, readerly, alive, default]

  training-worker:
    <<: *readerly
    command: celery --app readerly.celery worker --queues training --pool solo --without-gossip --without-mingle --without-heartbeat
    cpu_shares: 256  # Annotators' saves come first when the processors are busy.
    depends_on: *after-migrations
    healthcheck:
      <<: *patience
      test: [CMD, readerly, alive, training]

  scheduler:
    <<: *readerly
    command: readerly scheduler
    depends_on: *after-migrations
    healthcheck:
      <<: *patience
      test: [CMD, readerly, alive, scheduler]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: readerly
      POSTGRES_DB: readerly
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, readerly]
      interval: 5s
      start_period: 2m

  # It keeps nothing on disk: jobs are rows in PostgreSQL, and a lost message is sent again.
  redis:
    image: redis:7
    restart: unless-stopped
    user: redis
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli -p 6379 ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  uploads:
  postgres:
