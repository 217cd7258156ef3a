"""The managed server's neo4j.conf, and how much memory it takes."""

import json
import os
import re
from dataclasses import dataclass

from oncowalk.errors import InputError
from oncowalk.system import total_memory

_MEGABYTE = 1 << 20


def _node_style(caption: str, color: str) -> dict[str, str]:
    return {"caption": caption, "color": color, "border-color": color}


BROWSER_STYLE = {
    "node": {
        "diameter": "50px",
        "border-width": "2px",
        "text-color-internal": "#FFFFFF",
        "font-size": "10px",
        **_node_style("{name}", "#8A93A3"),
    },
    "relationship": {
        "color": "#A5ABB6",
        "shaft-width": "1px",
        "font-size": "8px",
        "padding": "3px",
        "text-color-external": "#000000",
        "text-color-internal": "#FFFFFF",
        "caption": "<type>",
    },
    "relationship.INTERACTS": {"caption": " ", "shaft-width": "2px"},
    "node.Gene": {"diameter": "65px", "font-size": "14px", **_node_style("{symbol}", "#2F6DB5")},
    "node.GOTerm": _node_style("{name}", "#3C8D5A"),
    "node.Sample": _node_style("{id}", "#B5651D"),
    "node.Cohort": _node_style("{name}", "#8E44AD"),
    "node.Run": _node_style("{label}", "#C0392B"),
    "node.Cluster": _node_style("{exemplar}", "#16808A"),
}


def shared_settings(bolt: int | str) -> dict[str, str]:
    """What docker-compose.yml sets too: nothing reports home, and Cypher reads no file or URL."""
    policy = (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
        f"connect-src 'self' ws://127.0.0.1:{bolt}"
    )
    style = json.dumps(BROWSER_STYLE, separators=(",", ":"))
    return {
        "server.bolt.advertised_address": f"127.0.0.1:{bolt}",
        "server.http.x_forward.enabled": "false",
        "dbms.usage_report.enabled": "false",
        "dbms.fleet_manager.enabled": "false",
        "server.fleet_discovery.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.security.http_static_content_security_policy_header": policy,
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        # Only what follows a checkpoint depends on the log, and Community cannot be asked for one.
        "db.checkpoint.interval.time": "15s",
        "db.query.default_language": "CYPHER_5",
        "db.transaction.monitor.check.interval": "500ms",
        # Otherwise a stop waits ten seconds for idle connections, and 70 for an open transaction.
        "db.shutdown_transaction_end_timeout": "2s",
        "internal.db.transaction.shutdown_terminated_transaction_wait_timeout": "2s",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
        "browser.post_connect_cmd": f"config autoComplete: false; style {style}",
    }


@dataclass(frozen=True)
class Memory:
    """The server's share of the machine, in megabytes; Python needs the rest."""

    heap: int
    page_cache: int

    @classmethod
    def for_machine(cls) -> "Memory":
        total = total_memory() // _MEGABYTE
        return cls(
            _megabytes("ONCOWALK_HEAP", min(max(total // 6, 1024), 8192)),
            _megabytes("ONCOWALK_PAGE_CACHE", min(max(total // 8, 256), 16384)),
        )


def _megabytes(variable: str, default: int) -> int:
    if not (text := os.environ.get(variable)):
        return default
    if not (size := re.fullmatch(r"(\d+)\s*([mg])i?b?", text.strip().lower())):
        raise InputError(f"{variable} takes a size such as 512m or 4g, not {text!r}.")
    return int(size[1]) * (1024 if size[2] == "g" else 1)


def managed_settings(bolt: int, http: int, memory: Memory) -> dict[str, str]:
    return shared_settings(bolt) | {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f"127.0.0.1:{bolt}",
        "server.http.listen_address": f"127.0.0.1:{http}",
        "server.http.advertised_address": f"127.0.0.1:{http}",
        "server.directories.import": "import",
        "server.memory.pagecache.size": f"{memory.page_cache}m",
    }
