"""The child process of `app` and `ui`: Dagster's daemon, and its UI behind the guard.

`dagster dev` would serve the UI to any host name and any site's websocket, with no token, and the
UI can read every document and launch any job. So it is put together here from Dagster's own parts.
"""

import json
import logging
import socket
import sys
import time
from threading import Thread

import dagster as dg
import uvicorn
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import WorkspaceFileTarget
from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
from dagster_webserver.app import create_app_from_workspace_process_context

from dagster_project.app.guard import Access, Guard
from dagster_project.deploy.ui import WORKSPACE

CHECK_SECONDS = 10
LOCATION = "forecastle"


def serve(listener: socket.socket, access: Access | None, public_origin: str | None) -> None:
    target = WorkspaceFileTarget([str(WORKSPACE)])
    with (
        dg.DagsterInstance.get() as instance,
        WorkspaceProcessContext(
            instance, target, dg.__version__, code_server_log_level="WARNING"
        ) as workspace,
    ):
        guarded = Guard(create_app_from_workspace_process_context(workspace), access, public_origin)
        server = uvicorn.Server(uvicorn.Config(guarded, log_level="warning"))
        listener.listen()  # here, so that a port taken meanwhile ends the process
        Thread(target=server.run, args=([listener],), daemon=True).start()
        with DagsterDaemonController(workspace, create_daemons_from_instance(instance)) as daemon:
            while True:
                daemon.check_daemon_threads()
                _keep_code_loaded(workspace)
                time.sleep(CHECK_SECONDS)


def _keep_code_loaded(workspace: WorkspaceProcessContext) -> None:
    """Starts the code server again if it was killed, and raises if the code cannot be loaded."""
    try:
        workspace.create_request_context().get_code_location(LOCATION).client.ping("")  # type: ignore[attr-defined]
    except dg.DagsterError:
        workspace.reload_workspace()
        workspace.create_request_context().get_code_location(LOCATION)


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)
    # The token is not in the environment, which runs inherit.
    descriptor, sign_in, origin = json.load(sys.stdin)
    serve(socket.socket(fileno=descriptor), Access(*sign_in) if sign_in else None, origin)
