def test_the_page_is_served_with_a_strict_policy(client):
    answer = client.get("/")
    assert "Outplay" in answer.text
    assert answer.headers["content-security-policy"].startswith("default-src 'self';")
