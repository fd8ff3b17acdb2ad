# Renders docker/models into docker/thumbs: docker compose -f docker/compose.yaml run --rm thumbnails
services:
  thumbnails:
    build: ..
    image: limn
    user: "${LIMN_USER:-1000:1000}"
    read_only: true
    network_mode: none
    mem_limit: 4g
    volumes:
      - ./models:/work/models:ro
      - ./thumbs:/work/thumbs
    command: [models, --size, 512x512, --output, "thumbs/{name}.png", --resume, --timeout, "120", --memory-limit, 2G]
