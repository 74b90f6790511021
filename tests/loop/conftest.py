import pytest

from hermes import Agent


@pytest.fixture
def run(workspace):
    def run(model, task, files=(), **options):
        for name, content in dict(files).items():
            (workspace / name).parent.mkdir(parents=True, exist_ok=True)
            (workspace / name).write_bytes(content.encode() if type(content) is str else content)
        return Agent(model, workspace=workspace, approvals={"all": True}, **options).run(task)

    return run
