# Put DOMAIN and POSTGRES_PASSWORD in .env, with any setting from docs/operator/configuration.md.
name: balcao

x-balcao: &balcao
  build: .
  restart: unless-stopped
  stop_grace_period: 90s
  env_file: .env
  environment:
    PUBLIC_BASE_URL: https://${DOMAIN:?}
    DATABASE_URL: postgres://balcao:${POSTGRES_PASSWORD:?}@postgres/balcao
    REDIS_URL: redis://redis/0
    TRUSTED_PROXY: "*" # Caddy's address changes, and web publishes no port of its own
  volumes: [data:/data]
  depends_on:
    setup: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  setup:
    <<: *balcao
    command: [setup]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
  web:
    <<: *balcao
    command: [run, web]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
  worker:
    <<: *balcao
    command: [run, worker]
  media:
    <<: *balcao
    command: [run, media]
  beat:
    <<: *balcao
    command: [run, beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment: { POSTGRES_USER: balcao, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?}" }
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, balcao]
      interval: 2s
      retries: 30
  redis: # It holds nothing that cannot be made again, so it has no volume.
    image: redis:7
    restart: unless-stopped
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${DOMAIN:?}", --to, "web:8000"]
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

  gateway: # Evolution API. Set GATEWAY_KEY, and add it as a shared gateway at http://gateway:8080.
    profiles: [gateway]
    image: evoapicloud/evolution-api:v2.3.7
    restart: unless-stopped
    environment:
      AUTHENTICATION_API_KEY: ${GATEWAY_KEY:-}
      DATABASE_PROVIDER: postgresql
      DATABASE_CONNECTION_URI: postgresql://balcao:${POSTGRES_PASSWORD}@postgres/evolution
      DATABASE_SAVE_DATA_NEW_MESSAGE: "true" # missed webhooks are made good from this history
      CACHE_REDIS_ENABLED: "false"
      CACHE_LOCAL_ENABLED: "true"
    volumes: [gateway:/evolution/instances]
    depends_on:
      postgres: { condition: service_healthy }
  whisper: # At http://whisper:8080, once PRIVATE_HOSTS_ALLOWED names it and ./models has the model.
    profiles: [whisper]
    image: ghcr.io/ggml-org/whisper.cpp:main
    restart: unless-stopped
    entrypoint: [whisper-server, --host, 0.0.0.0, --model, /models/ggml-small.bin]
    volumes: ["./models:/models:ro"]

volumes: { data: {}, postgres: {}, certificates: {}, gateway: {} }
