# Every service on one machine. See docs/deploying.md.
name: skillwright

x-environment: &environment
  SKILLWRIGHT_NATS_URL: nats://skillwright:${SERVER_PASSWORD:?set it to the output of openssl rand -hex 16}@nats:4222
  SKILLWRIGHT_REDIS_URL: redis://:${SERVER_PASSWORD}@redis:6379

x-service: &service
  image: ${SKILLWRIGHT_IMAGE:-skillwright}
  pull_policy: never
  environment: *environment
  restart: unless-stopped
  # Above the 20 s for which a service drains.
  stop_grace_period: 1m
  read_only: true
  tmpfs: ["/data:uid=65532", "/tmp:uid=65532"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  nats:
    image: ${NATS_IMAGE:-nats:2.15}
    command: [--config, /etc/nats/server.conf]
    environment:
      SECRET: '"${SERVER_PASSWORD}"'
      MAX_STORE: ${NATS_MAX_STORE:-20GB}
    ports: ["127.0.0.1:${NATS_PORT:-4222}:4222"]
    volumes: ["./nats:/etc/nats:ro", "store:/data"]
    restart: unless-stopped

  redis:
    image: ${REDIS_IMAGE:-redis:8-alpine}
    command: [--requirepass, "${SERVER_PASSWORD}", --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped

  compiler: { <<: *service, command: [serve, compiler] }
  validator: { <<: *service, command: [serve, validator] }
  replayer: { <<: *service, command: [serve, replayer] }
  evolver: { <<: *service, command: [serve, evolver] }
  compressor: { <<: *service, command: [serve, compressor] }
  assetbank: { <<: *service, command: [serve, assetbank] }

  executor:
    <<: *service
    command: [serve, executor]
    environment:
      <<: *environment
      ANTHROPIC_API_KEY:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:

  gateway:
    <<: *service
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [serve, gateway, --allow-host=gateway, "--model=${RUN_MODEL:-}", "--pool=${RUN_POOL:-}"]
    environment:
      <<: *environment
      SKILLWRIGHT_TOKEN: ${SKILLWRIGHT_TOKEN:?set it to the output of openssl rand -hex 16}
    ports: ["127.0.0.1:${GATEWAY_PORT:-7480}:7480"]

  model:
    profiles: [gpu]
    image: ghcr.io/ggml-org/llama.cpp:server-cuda
    command: [--hf-repo, "Qwen/Qwen3-8B-GGUF:Q4_K_M", --alias, qwen3, --jinja, --n-gpu-layers, "999",
      --parallel, "4", --ctx-size, "65536", --host, 0.0.0.0, --port, "8080"]
    environment:
      LLAMA_CACHE: /models
    volumes: ["models:/models"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:8080/health"]
      interval: 10s
      # The first start downloads the model.
      start_period: 30m
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
    restart: unless-stopped

  executor-gpu:
    <<: *service
    profiles: [gpu]
    command: [serve, executor, --model=openai/qwen3, --slots=4]
    environment:
      <<: *environment
      OPENAI_BASE_URL: http://model:8080/v1
    depends_on:
      model: { condition: service_healthy }

volumes:
  store:
  models:
