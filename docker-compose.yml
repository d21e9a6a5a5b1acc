# Cluster mode. It needs a .env file with two secrets: see docs/keeping/operations.md.

# Fixed, or a new download in another folder would get new, empty volumes.
name: barpoint

x-barpoint: &barpoint
  # No `image`: services that build at once cannot share a name. Their images share every layer.
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  volumes: ["data:/data"]
  environment:
    DATABASE_URL: postgres://barpoint:${POSTGRES_PASSWORD:?set it in .env}@postgres/barpoint
    REDIS_URL: redis://redis:6379/0
    BARPOINT_SECRET_KEY: ${BARPOINT_SECRET_KEY:?set it in .env}
    BARPOINT_URL: ${BARPOINT_URL:-}
    BARPOINT_HOSTS: ${BARPOINT_HOSTS:-}
    BARPOINT_BOT_DELAY: ${BARPOINT_BOT_DELAY:-1}
    BARPOINT_SHOW_SECONDS: ${BARPOINT_SHOW_SECONDS:-1.8}
    BARPOINT_LOG_LEVEL: ${BARPOINT_LOG_LEVEL:-INFO}
    BARPOINT_DEBUG: ${BARPOINT_DEBUG:-off}
    BARPOINT_MAIL_FROM: ${BARPOINT_MAIL_FROM:-}
    BARPOINT_ALLOWED_RECEIVERS: ${BARPOINT_ALLOWED_RECEIVERS:-}
    BARPOINT_DICE_KEY: ${BARPOINT_DICE_KEY:-}
    EMAIL_URL: ${EMAIL_URL:-}
    # The proxy reaches the web processes from a private address.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 30s

x-web: &web
  <<: *barpoint
  command: barpoint serve --host 0.0.0.0 --port 8000
  healthcheck:
    <<: *health
    test: python -c "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: barpoint
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U barpoint
      interval: 5s

  # Nothing in Redis needs to outlive it.
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" --appendonly no
    healthcheck:
      test: redis-cli ping
      interval: 5s

  migrate:
    <<: *barpoint
    command: barpoint migrate --no-input
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web-1:
    <<: *web
    ports: ["127.0.0.1:8000:8000"]

  web-2:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]

  # With COMPOSE_PROFILES=https in .env. A site that has a proxy of its own leaves that out.
  caddy:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      BARPOINT_URL: ${BARPOINT_URL:-}
      BARPOINT_UPSTREAMS: web-1:8000 web-2:8000
    volumes: ["./barpoint/site/online/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [web-1, web-2]

  timers:
    <<: *barpoint
    command: celery -A barpoint worker -Q timers -n timers@barpoint --pool threads -c 4 --without-mingle --without-gossip
    healthcheck:
      <<: *health
      test: celery -A barpoint inspect ping -t 10 -d timers@barpoint

  bots:
    <<: *barpoint
    command: nice -n 5 celery -A barpoint worker -Q bots -n bots@barpoint -c 2 --without-mingle --without-gossip
    healthcheck:
      <<: *health
      test: celery -A barpoint inspect ping -t 10 -d bots@barpoint

  reviews:
    <<: *barpoint
    command: nice -n 10 celery -A barpoint worker -Q reviews -n reviews@barpoint --pool threads -c 1 --without-mingle --without-gossip
    healthcheck:
      <<: *health
      test: celery -A barpoint inspect ping -t 10 -d reviews@barpoint

  notices:
    <<: *barpoint
    command: nice -n 5 celery -A barpoint worker -Q notices -n notices@barpoint --pool threads -c 4 --without-mingle --without-gossip
    healthcheck:
      <<: *health
      test: celery -A barpoint inspect ping -t 10 -d notices@barpoint

  sweeper:
    <<: *barpoint
    command: barpoint sweep
    healthcheck:
      <<: *health
      test: find "$$BARPOINT_DATA_DIR/swept" -mmin -1 | grep -q .

volumes:
  certificates:
  data:
  postgres:
