use super::*;

const BOTH: [InDoubt; 2] = [InDoubt::Mask, InDoubt::Keep];

fn hex() -> String {
    "9f86d081".repeat(4)
}

fn marker(edge: &str) -> String {
    format!("-----{edge} RSA {} KEY-----", "PRIVATE")
}

/// In each of `texts`, `secret` takes the place of `§`, and nothing else may go.
fn assert_masked(secret: &str, texts: &[&str]) {
    for text in texts {
        let text = format!("before\n{text}\nafter");
        let (filled, lines) = (text.replace('§', secret), "\n".repeat(secret.matches('\n').count()));
        assert_eq!(mask(&filled, InDoubt::Keep), text.replace('§', &format!("{MASK}{lines}")));
        for in_doubt in BOTH {
            let masked = mask(&filled, in_doubt);
            assert!(!masked.contains(secret), "{masked}");
            assert_eq!(masked.matches('\n').count(), filled.matches('\n').count());
            assert_eq!(mask(&masked, in_doubt), masked);
        }
    }
}

#[test]
fn a_password_goes_in_settings_code_commands_and_sentences() {
    let settings = [
        "export DB_PASSWORD=§",
        "DB_PASSWORD_PROD=§\r",
        "PASS=§",
        "Server=db;Uid=sa;Pwd=§;Encrypt=yes",
        "user: admin pass: §",
        "password:\n  §",
        "<password>§</password>",
        "**Password:** §",
        "| Password | § |",
        "Authorization: Basic §",
        "postgres://app:§@db/shop",
    ];
    let code = [
        r#"{"apiKey": "§"}"#,
        r#"{\"client_secret\":\"§\"}"#,
        r#"password: str = "§""#,
        r#"user.setPassword("§");"#,
        "ALTER USER a WITH PASSWORD '§'",
        "CREATE USER a IDENTIFIED BY '§';",
    ];
    let commands = [
        "curl -s -u app:§",
        "mysql -u root -p§ shop",
        "deploy --token §",
        "sshpass -p '§' ssh db",
        "docker login -u me -p § registry",
        "redis-cli -h db -a §",
    ];
    let sentences = [
        "The password is §.",
        "The db password on staging is §, so log in",
        "the key for the sandbox is `§`",
        "Use the token § for staging",
    ];
    for texts in [&settings[..], &code, &commands, &sentences] {
        assert_masked("Hunter2x9", texts);
    }
}

#[test]
fn a_password_can_be_a_plain_word_or_hold_signs() {
    assert_masked("hunter", &["password=§", "PGPASSWORD=§ psql", "password: §", "login --password § --verbose"]);
    assert_masked("correcthorsebatterystaple", &["password: §", "Use password: § for now", "the password is §"]);
    for password in ["$Hunter2x9", "Hunter2x9(a", "two hunter2 words", "Summer!Rain", "83920174"] {
        assert_masked(password, &["DB_PASSWORD='§'", r#"{"password": "§"}"#]);
    }
    for password in ["*Hunter2x9", "Hunter2x9]", "Tr0ub4dor&3", "Summer!Rain", "83920174"] {
        assert_masked(password, &["password: §", "my password is §"]);
    }
    assert_masked("hunter", &["The password is `§`.", "- name: DB_PASSWORD\n  value: §"]);
    assert_masked("my.pa(ss", &["DB_PASSWORD=§"]);
    assert_masked("Hunter2x9/a", &["mongodb://app:§@db"]);
    assert_masked("theme=dark; session=hunter", &["Cookie: §"]);
}

#[test]
fn hexadecimal_goes_after_a_label() {
    let texts = [
        "the secret key is §",
        "Use the secret key §",
        "My API key for the shop's staging account is §.",
        "the api key is: §",
        "**API key**: §",
        "Here is the token:\n§",
        "Here is the token:\r\n\r\n```\r\n§\r\n```",
        "KEY=§",
        "SESSION_SALT=§",
        r#"const apiKey: string = "§""#,
        r#"const API_KEY: &str = "§";"#,
        r#"os.environ["API_KEY"] = "§""#,
        r#"getenv("API_KEY", "§")"#,
        "aws configure set aws_secret_access_key §",
        "curl -H 'Authorization: Bearer §' localhost",
        "https://§@errors.example.com/1",
    ];
    assert_masked(&hex(), &texts);
    assert_masked(&hex().repeat(40), &["token=§ and more", r#"{"token": "§"}"#]);
}

#[test]
fn a_providers_key_goes_without_a_label_however_dull_it_is() {
    for prefix in ["sk-", "sk-ant-api03-", "ghp_", "shpat_", "dop_v1_", "xoxb-", "AIza", "npm_", "key-", "AKIA"] {
        for body in [hex(), "a".repeat(36), "X".repeat(36)] {
            assert_masked(&format!("{prefix}{body}"), &["found § here", "It is §."]);
        }
    }
    let address = format!("https://hooks.{}.com/services/§", "slack");
    assert_masked(&format!("T000/B000/{}", "x".repeat(24)), &[&address]);
}

#[test]
fn a_private_key_goes_also_without_its_end() {
    let (begin, end, line) = (marker("BEGIN"), marker("END"), "a".repeat(64));
    let texts = [format!("{begin}\n§\n{end}"), format!("{begin}\n§\n\nNever touch the vendor folder.")];
    assert_masked(&format!("{line}\n{line}\nAb=="), &[&texts[0], &texts[1]]);
    assert_masked(&format!("{line}\\n{line}\\nabcd=="), &[&format!(r#""{begin}\n§\n{end}\n""#)]);
    assert_masked(&format!("{line}\n  3→{line}"), &[&format!("  1→{begin}\n  2→§")]);
    assert_masked(&line, &[&format!("{begin}\nProc-Type: 4,ENCRYPTED\n\n§"), &format!("{begin} § {end}")]);
}

#[test]
fn nearly_all_random_keys_go_without_a_label() {
    let alphabet: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').chain(['+', '/']).collect();
    let mut state = 1_u64;
    let mut letter = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        alphabet[(state >> 58) as usize]
    };
    let keys = (0..1_000).map(|count| (0..24 + count % 41).map(|_| letter()).collect::<String>());
    let caught = keys.filter(|key| mask(key, InDoubt::Keep) == MASK).count();
    assert!(caught >= 970, "{caught}");
}

#[test]
fn code_and_prose_about_secrets_stay_word_for_word() {
    for text in [
        "Never log the password or the token; the key is missing.",
        "Secrets: never commit them to the repo.",
        "API keys: don't put them in the code.",
        "Rule about the password: never log it.",
        "Password: don't print it.",
        "Passwords: argon2id only. Change the token to base64url.",
        "password: 8-64 characters",
        "The auth commit is 9fceb02d0ae598e9",
        "Secret:\nKeep it out of the logs.",
        "Authorization: only admins may delete orders.",
        &format!("Reject files that start with {} in the uploader. Never touch vendor.", marker("BEGIN")),
        "Call secrets::mask_at, then run test_password::test_reset",
        "PASSWORD_MIN_LENGTH = 1024",
        "Change the primary key to order_id_v2, and the key to user_v2_cache.",
        "secretName: shop-tls-cert",
        "fn login(password: &str, token: String, secret: Option<String>)",
        "password = hashed_password",
        "connect(password=password, api_key=self.key2)",
        "max_tokens = 200000, sort_key: name",
        "API_KEY=$API_KEY and secret = os.environ.get('S')",
        "export API_KEY=sk-ant-... PWD=/home/dev/shop",
        "--- PASS: TestResolveConvertSHA256Args (0.00s)",
        "merges missing keys [14.00ms]",
        "Use the sk-learn-compatible-wrapper package at http://localhost:3000?mail=a@example.com",
        "docker run -p 8080:80 --user 1000:1000 shop",
        "TestHandleOAuth2Callback_WithS3Bucket in cmd/v2/PostToolUse/agent_1",
        &format!("commit {} uses task-queue-worker-settings", hex()),
    ] {
        assert_eq!(mask(text, InDoubt::Keep), text);
    }
}

#[test]
fn what_leaves_the_machine_is_masked_in_doubt() {
    assert_eq!(mask("sort_key: name", InDoubt::Mask), "sort_key: [masked]");
    assert_eq!(mask("Authorization: Digest user=a, nonce=b", InDoubt::Mask), "Authorization: [masked]");
    assert_eq!(mask("http -u app:word", InDoubt::Mask), "http -u app:[masked]");
    assert_eq!(mask(&format!("{} a\nb", marker("BEGIN")), InDoubt::Mask), format!("{}[masked]\n", marker("BEGIN")));
}
