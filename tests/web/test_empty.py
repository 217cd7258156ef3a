from tests.web.service import serving


def test_an_empty_workspace_says_how_to_start(workspace, address):
    with serving(address) as site:
        assert "oncowalk demo" in site.get("/").text
        assert site.rows("/api/cohorts", "cohorts") == []
        for path in ("/compare", "/search?q=TP53", "/queries/shared-genes", "/console"):
            assert site.get(path).status_code == 200
        workspace.load_network([("MET", "HGF")])
        assert "Not called a driver" in site.get("/genes/MET").text
