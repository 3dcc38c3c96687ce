use super::*;

#[test]
fn secrets_go_and_lines_stay() {
    for text in [
        "export DB_PASSWORD=hunter2",
        r#"{"apiKey": "two hunter2 words"}"#,
        r#"{\"client_secret\":\"hunter2\"}"#,
        "Authorization: Basic hunter2",
        "Cookie: theme=dark; session=hunter2",
        "postgres://app:hunter2@db/shop",
        "curl -s -u app:hunter2",
        "mysql -u root -phunter2 shop",
        "deploy --token hunter2",
        "The password is hunter2.",
        "the key for the sandbox is `hunter2`",
        "Use the token hunter2abc for staging",
        "found ghp_hunter2hunter2hunter2 here",
        "then wJalr7UtnFEMI/K7MDENG/hunter2bPxRfiCYz9XAMq3KEY again",
        "-----BEGIN RSA PRIVATE KEY-----\nhunter2\nhunter2\n-----END RSA PRIVATE KEY-----",
    ] {
        for in_doubt in [InDoubt::Mask, InDoubt::Keep] {
            let masked = mask(&format!("before\n{text}\nafter"), in_doubt);
            assert!(!masked.contains("hunter2"), "{masked}");
            assert!(masked.starts_with("before\n") && masked.ends_with("\nafter"), "{masked}");
            assert_eq!(masked.lines().count(), text.lines().count() + 2);
            assert_eq!(mask(&masked, in_doubt), masked);
        }
    }
}

#[test]
fn code_and_prose_about_secrets_stay_word_for_word() {
    for text in [
        "Never log the password or the token; the key is missing.",
        "fn login(password: &str, token: String)",
        "max_tokens = 200000, sort_key: name",
        "API_KEY=$API_KEY and secret = os.environ.get('S')",
        "TestHandleOAuth2Callback_WithS3Bucket in cmd/v2/PostToolUse/agent_1",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 uses task-queue-worker-settings",
    ] {
        assert_eq!(mask(text, InDoubt::Keep), text);
    }
    assert_eq!(mask("sort_key: name", InDoubt::Mask), "sort_key: [masked]");
}
