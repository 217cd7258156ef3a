# Written by scripts/write_compose.py; docs/server.md says how to use it.
services:
  neo4j:
    image: neo4j:2026.08.1
    ports:
      - "127.0.0.1:${ONCOWALK_BOLT_PORT:-7687}:7687"
      - "127.0.0.1:${ONCOWALK_HTTP_PORT:-7474}:7474"
    volumes:
      - data:/data
    environment:
      # The image splits this at each /, so the password cannot contain one.
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set it to 8 or more characters, without /}"
      NEO4J_server_bolt_advertised__address: "127.0.0.1:${ONCOWALK_BOLT_PORT:-7687}"
      NEO4J_server_http_x__forward_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://127.0.0.1:${ONCOWALK_BOLT_PORT:-7687}"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: "0.0.0.0/0,::/0"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: "keep_none"
      NEO4J_db_checkpoint_interval_time: "15s"
      NEO4J_db_query_default__language: "CYPHER_5"
      NEO4J_db_transaction_monitor_check_interval: "500ms"
      NEO4J_db_shutdown__transaction__end__timeout: "2s"
      NEO4J_internal_db_transaction_shutdown__terminated__transaction__wait__timeout: "2s"
      NEO4J_internal_dbms_bolt_netty__server__shutdown__quiet__period__duration: "0s"
      NEO4J_browser_post__connect__cmd: "config autoComplete: false; style {\"node\":{\"diameter\":\"50px\",\"border-width\":\"2px\",\"text-color-internal\":\"#FFFFFF\",\"font-size\":\"10px\",\"caption\":\"{name}\",\"color\":\"#8A93A3\",\"border-color\":\"#8A93A3\"},\"relationship\":{\"color\":\"#A5ABB6\",\"shaft-width\":\"1px\",\"font-size\":\"8px\",\"padding\":\"3px\",\"text-color-external\":\"#000000\",\"text-color-internal\":\"#FFFFFF\",\"caption\":\"<type>\"},\"relationship.INTERACTS\":{\"caption\":\" \",\"shaft-width\":\"2px\"},\"node.Gene\":{\"diameter\":\"65px\",\"font-size\":\"14px\",\"caption\":\"{symbol}\",\"color\":\"#2F6DB5\",\"border-color\":\"#2F6DB5\"},\"node.GOTerm\":{\"caption\":\"{name}\",\"color\":\"#3C8D5A\",\"border-color\":\"#3C8D5A\"},\"node.Sample\":{\"caption\":\"{id}\",\"color\":\"#B5651D\",\"border-color\":\"#B5651D\"},\"node.Cohort\":{\"caption\":\"{name}\",\"color\":\"#8E44AD\",\"border-color\":\"#8E44AD\"},\"node.Run\":{\"caption\":\"{label}\",\"color\":\"#C0392B\",\"border-color\":\"#C0392B\"},\"node.Cluster\":{\"caption\":\"{exemplar}\",\"color\":\"#16808A\",\"border-color\":\"#16808A\"}}"
      NEO4J_server_memory_heap_max__size: "${ONCOWALK_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: "${ONCOWALK_PAGE_CACHE:-1g}"
      NEO4J_internal_dbms_tx__log_fail__on__corrupted__log__files: "${ONCOWALK_STRICT_LOG:-true}"
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474"]
      interval: 3s
      timeout: 5s
      retries: 40

  service:  # See docs/service.md.
    profiles: [service]
    build: .
    command:
      - serve
      - --host=0.0.0.0
      - --port=8765
      - "--public-url=${ONCOWALK_PUBLIC_URL:-http://127.0.0.1:${ONCOWALK_SERVICE_PORT:-8765}}"
    ports:
      - "127.0.0.1:${ONCOWALK_SERVICE_PORT:-8765}:8765"
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD}"
      ONCOWALK_TOKEN: "${ONCOWALK_TOKEN:-}"
    depends_on:
      neo4j:
        condition: service_healthy
    restart: unless-stopped

volumes:
  data:
