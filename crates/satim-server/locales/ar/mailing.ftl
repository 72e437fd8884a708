# Sending bills to their customers.

## The e-mail to a customer

bill-mail-subject = فاتورة { $reference } – { $shop }
bill-mail-subject-reminder = تذكير: فاتورة { $reference } – { $shop }
bill-mail-greeting = السلام عليكم،
bill-mail-greeting-named = السلام عليكم { $name }،
bill-mail-opening = وصلتك هذه الفاتورة من { $shop }.
bill-mail-opening-reminder = هذا تذكير من { $shop } بأن هذه الفاتورة لم تُدفع بعد.
bill-mail-opening-late = هذا تذكير من { $shop } بأن تاريخ استحقاق هذه الفاتورة قد مضى. ما زال بإمكانك دفعها.
bill-mail-reference = المرجع: { $value }
bill-mail-description = الوصف: { $value }
bill-mail-amount = المبلغ: { $value }
bill-mail-due = تاريخ الاستحقاق: { $value }
bill-mail-button = عرض الفاتورة ودفعها
bill-mail-link = للدفع ببطاقة CIB أو الذهبية، افتح هذا الرابط:
bill-mail-closing = إن كنت قد دفعت فتجاهل هذه الرسالة. لأي سؤال، اتصل بـ { $shop }.

## The message for a phone. The link follows it. French and English keep to the alphabet of SMS.

bill-sms = { $from }: فاتورة { $reference } بمبلغ { $amount } دج. للدفع:
bill-sms-due = { $from }: فاتورة { $reference } بمبلغ { $amount } دج، آخر أجل { $due }. للدفع:
bill-sms-late = تذكير من { $from }: فاتورة { $reference } بمبلغ { $amount } دج مستحقة منذ { $due }. للدفع:

## On a bill's page

console-mails = الرسائل الإلكترونية
console-mails-none = لم تُرسل هذه الفاتورة بالبريد الإلكتروني. لن يُرسل عنها تذكير تلقائي إلا بعد إرسالها.
console-mail-reminder = تذكير
console-mail-do-send = إرسال الآن
console-mail-do-remind = إرسال تذكير الآن
console-mail-waiting = في الانتظار
console-mail-sending = قيد الإرسال
console-mail-sent = أُرسلت
console-mail-unknown = إرسال غير مؤكد
console-mail-refused = العنوان مرفوض
console-mail-failed = الرسالة مرفوضة
console-mail-skipped = أُلغي الإرسال
console-mail-no-address = لا يوجد بريد إلكتروني
console-mail-needs-address = ليس لهذا الزبون بريد إلكتروني. صحّح الفاتورة لإضافته، أو أرسل إليه الرسالة عبر الهاتف.
console-mail-obstacle-mail-not-set-up = لا يوجد خادم بريد في هذه الخدمة، لذلك لا يمكنها إرسال رسائل إلكترونية. يمكنك مشاركة رسالة كل فاتورة عبر الهاتف، أو تصدير الروابط.
console-mail-obstacle-merchant-suspended = لا تُرسل أي رسالة ما دام هذا الحساب معلّقًا.
console-done-mail-asked = تم طلب إرسال الرسالة. تجد حالتها أدناه، في «الرسائل الإلكترونية».
console-done-mail-not-asked = لم يُرسل شيء. يجب أن تكون الفاتورة غير مدفوعة، ولها بريد إلكتروني، وليس لها دفع قيد المراجعة.
console-message = رسالة للإرسال عبر الهاتف
console-message-copy = نسخ الرسالة

## Sending many

console-bills-send = إرسال أو تصدير
console-send = إرسال الفواتير بالبريد الإلكتروني
console-send-count = فواتير للإرسال
console-send-effect-all = ستُرسل مرة واحدة، مع رابطها، كل فاتورة غير مدفوعة لم تُرسل من قبل.
console-send-effect-import = ستُرسل مرة واحدة، مع رابطها، كل فاتورة غير مدفوعة من هذا الاستيراد لم تُرسل من قبل.
console-send-minutes = بمعدل { $pace } رسالة في الدقيقة على الأكثر، المدة التقريبية بالدقائق: { $count }.
console-send-hours = بمعدل { $pace } رسالة في الدقيقة على الأكثر، المدة التقريبية بالساعات: { $count }.
console-send-no-reminders = لم تُحدد أي تذكيرات تلقائية.
console-send-reminders = تذكيرات الفواتير غير المدفوعة:
console-send-day-before = قبل الاستحقاق بـ { $days } يوم
console-send-day-of = يوم الاستحقاق
console-send-day-after = بعد الاستحقاق بـ { $days } يوم
console-send-choose-reminders = اختيار التذكيرات
console-send-may-repeat = استُعيدت البيانات من نسخة احتياطية. ربما أُرسل بعض هذه الفواتير قبل ذلك، وسيصل حينئذ مرة ثانية.
console-send-confirm = إرسال
console-sending = متابعة الإرسال
console-sending-sent = أُرسلت
console-sending-waiting = في الانتظار
console-sending-refused = مرفوضة
console-sending-unknown = غير مؤكدة
console-sending-unsent = لم تُرسل
console-sending-no-address = بدون بريد إلكتروني
console-sending-running = يستمر الإرسال حتى لو أغلقت هذه الصفحة.
console-sending-hint = تُحسب كل فاتورة غير مدفوعة مرة واحدة، حسب آخر رسالة أو تذكير لها. تُرسل التذكيرات بين الثامنة صباحًا والثامنة مساءً.
console-sending-delayed = خادم البريد لا يجيب أو يرفض رسائلنا. لم يضع شيء: سيُستأنف الإرسال تلقائيًا. إن طال ذلك فأخبر من قام بتثبيت هذه الخدمة.
console-sending-stop = إيقاف إرسال الفواتير
console-sending-back = عرض الفواتير
console-sending-unreached = زبائن يجب الاتصال بهم بطريقة أخرى
console-sending-unreached-hint = افتح الفاتورة لتصحيح عنوانها، أو لإرسالها عبر واتساب أو رسالة قصيرة. تعرض هذه القائمة 50 فاتورة على الأكثر، وتجدها كلها في الملف المصدَّر.
console-done-mails-cancelled = توقف إرسال الفواتير. يمكنك لاحقًا إرسال ما لم يُرسل منها.

## The export for a mail merge

console-merge = دمج المراسلات
console-merge-hint = ملف Excel فيه سطر لكل فاتورة غير مدفوعة: الزبون والرابط ورسالة جاهزة. استعمله مع Word أو مع خدمة الرسائل القصيرة.
console-merge-download = تصدير الروابط
console-merge-reference = المرجع
console-merge-name = الاسم
console-merge-email = البريد الإلكتروني
console-merge-phone = الهاتف
console-merge-description = الوصف
console-merge-due = تاريخ الاستحقاق
console-merge-link = الرابط
console-merge-message = الرسالة
console-merge-amount = المبلغ
